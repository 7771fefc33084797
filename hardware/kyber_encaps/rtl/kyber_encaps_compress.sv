// Compress(x + e + Decompress(m)) of FIPS 203, Section 4.2.1, with no multiplier and no reduction. Latency: 2 cycles.
//
// Each summand is looked up as a fraction of q, so that their sum wraps by itself; its top d bits are the answer.
// The three tables round up, together by less than 3 / 2^BITS. The exact sum is never nearer than 1 / (2^(d+1) q) to
// the next answer, which is more.
module kyber_encaps_compress
  import kyber_field_pkg::*;
  import kyber_encaps_pkg::*;
(
    input  logic              clk_i,
    input  residue_t          x_i,
    input  logic     [   3:0] noise_i,       // as the PRF gave it
    input  logic              is_v_i,
    input  logic              message_i,     // counts only in v
    output logic     [DU-1:0] compressed_o   // for v, in the top DV bits
);
  localparam int BITS = DU + 15;
  typedef logic [BITS-1:0] fraction_t;

  function automatic fraction_t fraction(input int x);
    return fraction_t'(((longint'(x) << BITS) + longint'(Q) - 1) / longint'(Q));
  endfunction

  function automatic fraction_t [63:0] multiples(input int step);
    for (int i = 0; i < 64; i++) multiples[i] = fraction(step * i);
  endfunction

  // With the half that makes the rounding.
  function automatic fraction_t [63:0] offsets();
    for (int i = 0; i < 64; i++)
      offsets[i] = fraction(Q + binomial(i[3:0]) + (i[5] && i[4] ? (Q + 1) / 2 : 0)) +
          (fraction_t'(1) << BITS - 1 - (i[5] ? DV : DU));
  endfunction

  localparam fraction_t [63:0] LOW = multiples(1), HIGH = multiples(64), OFFSET = offsets();

  fraction_t scaled, offset;
  always_ff @(posedge clk_i) begin
    scaled <= HIGH[x_i[11:6]] + LOW[x_i[5:0]];
    offset <= OFFSET[{is_v_i, message_i, noise_i}];
    compressed_o <= DU'(scaled + offset >> BITS - DU);
  end
endmodule
