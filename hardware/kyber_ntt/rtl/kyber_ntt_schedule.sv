// Counts the seven layers' steps twice: as their words are read, and LATENCY cycles later as they are written.
module kyber_ntt_schedule #(
    parameter int STEP_BITS = 5,
    parameter int LATENCY   = 11
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 start_i,        // the first read is in the next cycle
    output logic [          2:0] read_layer_o,
    output logic [STEP_BITS-1:0] read_step_o,
    output logic                 write_o,
    output logic                 write_page_o,
    output logic [STEP_BITS-1:0] write_step_o,
    output logic                 done_o          // with the last write
);
  localparam int STEPS = 1 << STEP_BITS;
  localparam logic [STEP_BITS+2:0] LAST = (STEP_BITS + 3)'(7 * STEPS - 1);
  // A layer's first step needs what the middle step of the layer before wrote, and no step needs a more recent word.
  // So the pipeline stays full if half a layer outlasts it.
  localparam int PAUSE = LATENCY + 1 > STEPS / 2 ? LATENCY + 1 - STEPS / 2 : 0;

  logic [STEP_BITS+2:0] reads, writes;
  logic running, paused, reading;
  logic [LATENCY-1:0] in_flight;

  assign reading = running && !paused;
  assign {read_layer_o, read_step_o} = reads;
  assign write_o = in_flight[LATENCY-1];
  assign write_page_o = !writes[STEP_BITS];
  assign write_step_o = writes[STEP_BITS-1:0];
  assign done_o = write_o && writes == LAST;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      running   <= 1'b0;
      in_flight <= '0;
    end else begin
      running   <= start_i || running && reads != LAST;
      in_flight <= {in_flight[LATENCY-2:0], reading};
    end
    if (!running) reads <= '0;
    else if (reading) reads <= reads + 1'b1;
    if (rst_i || done_o) writes <= '0;
    else if (write_o) writes <= writes + 1'b1;
  end

  if (PAUSE == 0) begin : g_no_pause
    assign paused = 1'b0;
  end else begin : g_pause
    logic [PAUSE-1:0] left;  // a one for each cycle
    assign paused = left[0];
    always_ff @(posedge clk_i) left <= !running ? '0 : &read_step_o ? '1 : left >> 1;
  end
endmodule
