// Kyber's NTT and its inverse (FIPS 203, Algorithms 9 and 10), behind 32-bit streams.
//
// In: a command (bit 0 asks for the inverse), then 128 words, the last with tlast. Out: 128 words.
// Word i holds coefficient 2 i in bits 11:0 and coefficient 2 i + 1 in bits 27:16, each below q.
//
// The two coefficients of a word share every twiddle, so this is a transform of 128 words. It has Pease's constant
// geometry: each layer takes positions j and j + 64 of one page to positions 2 j and 2 j + 1 of the other. The inverse
// runs through the index bits the other way, so its words are stored in bit-reversed order and need no other wiring.
//
// A step works on LANES neighbouring j. Positions are grouped in chunks of LANES, and a chunk's bank is the XOR of the
// first and last bits of its number. So the two chunks that a step reads are in different banks, as are the two that
// it writes.
module kyber_ntt
  import kyber_field_pkg::*;
#(
    parameter int BUTTERFLIES = 4  // 2, 4, 8 or 16
) (
    input  logic        clk_i,
    input  logic        rst_i,
    /* verilator lint_off UNUSEDSIGNAL */  // the four bits above each coefficient
    input  logic [31:0] s_axis_tdata,
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,
    input  logic        s_axis_tlast,
    output logic [31:0] m_axis_tdata,
    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic        m_axis_tlast
);
  localparam int LANES = BUTTERFLIES / 2;
  localparam int LANE_BITS = $clog2(LANES);
  localparam int STEP_BITS = 6 - LANE_BITS;
  localparam int LATENCY = 11;  // from a read to its write: the RAM, the swap of the banks, and kyber_butterfly's 9

  if (!(BUTTERFLIES inside {2, 4, 8, 16})) begin : g_refuse
    $error("BUTTERFLIES must be 2, 4, 8 or 16");
  end

  typedef residue_t [1:0] word_t;
  typedef logic [STEP_BITS-1:0] step_t;  // also a row of a page
  typedef logic [LANE_BITS:0] ram_t;  // a bank, and a lane of it
  typedef enum logic [1:0] {
    COMMAND,
    LOAD,
    TRANSFORM,
    UNLOAD
  } phase_t;

  phase_t phase;
  logic inverse, taking, advance, done;
  logic [6:0] index;  // of the word that is loaded or unloaded

  assign s_axis_tready = phase == COMMAND || phase == LOAD;
  assign taking = phase == LOAD && s_axis_tvalid;
  assign advance = m_axis_tready || !m_axis_tvalid;

  logic fetched, fetched_last, fetching;
  assign fetching = phase == UNLOAD && !(fetched && fetched_last) && !(m_axis_tvalid && m_axis_tlast);

  always_ff @(posedge clk_i) begin
    unique case (phase)
      COMMAND: if (s_axis_tvalid) phase <= LOAD;
      LOAD: if (s_axis_tvalid && s_axis_tlast) phase <= TRANSFORM;
      TRANSFORM: if (done) phase <= UNLOAD;
      UNLOAD: if (m_axis_tvalid && m_axis_tready && m_axis_tlast) phase <= COMMAND;
    endcase
    if (rst_i) phase <= COMMAND;
    if (phase == COMMAND) inverse <= s_axis_tdata[0];
    if (phase == COMMAND || phase == TRANSFORM) index <= '0;
    else if (taking || fetching && advance) index <= index + 1'b1;
  end

  // Where the streams' word is kept.
  logic [6:0] reversed_index, position;
  step_t stream_row;
  ram_t  stream_ram;
  assign reversed_index = {<<{index}};
  assign position = inverse ? reversed_index : index;
  assign stream_row = position[6-:STEP_BITS];
  assign stream_ram = position[LANE_BITS:0] ^ (position[6] ? ram_t'(LANES) : '0);

  logic [2:0] read_layer, fetched_layer;
  step_t read_step, fetched_step, write_step;
  logic write, write_page;
  kyber_ntt_schedule #(
      .STEP_BITS(STEP_BITS),
      .LATENCY  (LATENCY)
  ) schedule (
      .clk_i,
      .rst_i,
      .start_i(taking && s_axis_tlast),
      .read_layer_o(read_layer),
      .read_step_o(read_step),
      .write_o(write),
      .write_page_o(write_page),
      .write_step_o(write_step),
      .done_o(done)
  );

  // Words are loaded into page 0, and seven layers leave them in page 1.
  word_t stored[2*LANES], results[2*LANES];
  for (genvar ram = 0; ram < 2 * LANES; ram++) begin : g_ram
    localparam logic BANK = ram >= LANES;
    word_t result;
    assign result = write_step[STEP_BITS-1] ? results[ram^LANES] : results[ram];
    kyber_ntt_ram #(
        .ADDRESS_BITS(STEP_BITS + 1),
        .WIDTH($bits(word_t))
    ) memory (
        .clk_i,
        .write_i(write || taking && stream_ram == ram),
        .write_address_i(write ? {write_page, write_step} : {1'b0, stream_row}),
        .data_i(write ? result : {s_axis_tdata[27:16], s_axis_tdata[11:0]}),
        .read_i(advance),
        .read_address_i(
            phase == UNLOAD ? {1'b1, stream_row} : {read_layer[0], BANK ^ read_step[0], read_step[STEP_BITS-1:1]}),
        .data_o(stored[ram])
    );
  end

  logic [2:0] operand_layer;
  step_t operand_step;
  always_ff @(posedge clk_i) begin
    {fetched_layer, fetched_step} <= {read_layer, read_step};
    {operand_layer, operand_step} <= {fetched_layer, fetched_step};
  end

  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    word_t a, b;
    residue_t twiddle;
    always_ff @(posedge clk_i)
      {a, b} <= fetched_step[0] ? {stored[LANES+lane], stored[lane]} : {stored[lane], stored[LANES+lane]};

    kyber_ntt_twiddles twiddles (
        .clk_i,
        .inverse_i(inverse),
        .layer_i(operand_layer),
        .pair_i(6'(operand_step) << LANE_BITS | 6'(lane)),
        .twiddle_o(twiddle)
    );
    for (genvar half = 0; half < 2; half++) begin : g_half
      kyber_butterfly butterfly (
          .clk_i,
          .inverse_i(inverse),
          .a_i(a[half]),
          .b_i(b[half]),
          .twiddle_i(twiddle),
          .top_o(results[2*lane][half]),
          .bottom_o(results[2*lane+1][half])
      );
    end
  end

  ram_t fetched_ram;
  always_ff @(posedge clk_i) begin
    if (advance) begin
      {fetched, fetched_last, fetched_ram} <= {fetching, &index, stream_ram};
      {m_axis_tvalid, m_axis_tlast} <= {fetched, fetched_last};
      m_axis_tdata <= {4'b0, stored[fetched_ram][1], 4'b0, stored[fetched_ram][0]};
    end
    if (rst_i) {fetched, m_axis_tvalid} <= '0;
  end
endmodule
