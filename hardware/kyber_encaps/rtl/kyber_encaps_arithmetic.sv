// Four butterflies, which do the transforms (FIPS 203, Algorithms 9 and 10) and the products (Algorithms 11 and 12).
//
// Transforms have constant geometry: each forward layer takes pairs j and j + 64 to 2 j and 2 j + 1, and each inverse
// layer takes them back. A layer needs no result of the one before until 16 cycles after its issue, so none waits.
//
// A product of pairs a and y takes one cycle of each butterfly (Karatsuba):
//   even = a0 y0 + gamma a1 y1        odd = a0 y0 + a1 y1 + (a0 - a1) (y1 - y0)
// The three products of a row follow each other pair by pair, and are summed in a register.
module kyber_encaps_arithmetic
  import kyber_field_pkg::*;
  import kyber_encaps_pkg::*;
(
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  operation_t            operation_i,
    input  logic                  valid_i,
    input  logic       [3:0][7:0] noise_i,         // 1 cycle after the operation
    input  pair_t                 matrix_i,        // likewise
    output pair_t      [3:0]      result_o,        // a spread access of the last inverse layer
    output logic       [4:0]      result_index_o,
    output logic                  result_valid_o
);
  // The cycles after an operation's issue in which these are there.
  localparam int READ = 1;
  localparam int OPERANDS = 2;
  localparam int PRODUCTS = OPERANDS + PRODUCT_LATENCY;
  localparam int RESULTS = OPERANDS + BUTTERFLY_LATENCY;
  localparam int TERMS = PRODUCTS + BUTTERFLY_LATENCY;
  localparam int SUMS = TERMS + 1;

  operation_t [SUMS:1] at;
  logic [SUMS:1] transforming, multiplying;

  always_ff @(posedge clk_i) begin
    at <= {at[SUMS-1:1], operation_i};
    transforming <= rst_i ? '0 : {transforming[SUMS-1:1], valid_i && operation_i.pass != PRODUCT};
    multiplying <= rst_i ? '0 : {multiplying[SUMS-1:1], valid_i && operation_i.pass == PRODUCT};
  end

  // Polynomials 0 to 2 of the work memory are y. Layers go back and forth between two others.
  function automatic logic [2:0] scratch(input logic odd);
    return {2'b10, odd};
  endfunction

  // Between the order of a spread access and that of the butterflies, which is a, b, a, b.
  function automatic pair_t [3:0] interleaved(input pair_t [3:0] pairs);
    return {pairs[3], pairs[1], pairs[2], pairs[0]};
  endfunction

  function automatic residue_t [127:0] zetas();
    for (int i = 0; i < 128; i++) zetas[i] = scaled_root(RADIX, {1'b0, i[0], i[1], i[2], i[3], i[4], i[5], i[6]});
  endfunction
  localparam residue_t [127:0] ZETAS = zetas();

  // Gamma i is zeta 64 + i / 2, negated if i is odd.
  function automatic residue_t [127:0] gammas();
    for (int i = 0; i < 128; i++) gammas[i] = i[0] ? residue_t'(Q) - ZETAS[64+i/2] : ZETAS[64+i/2];
  endfunction
  localparam residue_t [127:0] GAMMAS = gammas();

  // The operands. Butterfly 2 e + i takes coefficient i of pairs 2 e and 2 e + 1.
  pair_t [3:0] read, looked_up, operands, results;
  pair_t y, entry, sum;
  residue_t [1:0] zeta;
  residue_t gamma;

  for (genvar e = 0; e < 2; e++) begin : g_pair
    logic [6:0] group, index;

    kyber_encaps_first_layer first_layer (
        .noise_i({noise_i[e+2], noise_i[e]}),
        .pairs_o(looked_up[2*e+:2])
    );

    // Layer l has zetas 2^l to 2^(l+1) - 1, and the inverse takes them backwards.
    assign group = {1'b0, operation_i.pair[6:2], 1'(e)} ^ {7{operation_i.pass == INVERSE}};
    always_ff @(posedge clk_i) begin
      index   <= 7'd1 << operation_i.layer | group & ~('1 << operation_i.layer);
      zeta[e] <= ZETAS[index];
    end
  end

  assign y = read[at[READ].pair[1:0]];

  always_ff @(posedge clk_i) begin
    if (at[READ].pass == FORWARD) operands <= interleaved(at[READ].layer == 1 ? looked_up : read);
    else operands <= read;
    if (at[READ].pass == PRODUCT) {operands[1], operands[2][0], operands[3][0]} <= {y, y[0], y[1]};
    entry <= matrix_i;
    gamma <= GAMMAS[at[PRODUCTS-1].pair];
  end

  residue_t [3:0] a, b, w;
  logic [3:0] inverse;
  residue_t product[4];

  always_comb begin
    a = {operands[2], operands[0]};
    b = {operands[3], operands[1]};
    w = {zeta[1], zeta[1], zeta[0], zeta[0]};
    inverse = {4{at[OPERANDS].pass == INVERSE}};
    if (multiplying[OPERANDS]) {w[2:0], inverse[2]} = {subtract(entry[0], entry[1]), entry, 1'b1};
    if (multiplying[PRODUCTS]) {a[3], b[3], w[3], inverse[3]} = {product[0], product[1], gamma, 1'b0};
  end

  for (genvar i = 0; i < 4; i++) begin : g_butterfly
    kyber_encaps_butterfly butterfly (
        .clk_i,
        .inverse_i(inverse[i]),
        .a_i(a[i]),
        .b_i(b[i]),
        .w_i(w[i]),
        .product_o(product[i]),
        .top_o(results[i/2*2][i%2]),
        .bottom_o(results[i/2*2+1][i%2])
    );
  end

  // The sum of a row's products. The odd term waits for the even one, which is the last butterfly's top.
  residue_t outer, middle;
  residue_t [TERMS:PRODUCTS+2] odd_term;
  pair_t term;

  assign term = {odd_term[TERMS], results[2][1]};

  always_ff @(posedge clk_i) begin
    outer <= add(product[0], product[1]);
    middle <= product[2];
    odd_term <= {odd_term[TERMS-1:PRODUCTS+2], add(outer, middle)};
    if (multiplying[TERMS]) for (int i = 0; i < 2; i++) sum[i] <= add(term[i], at[TERMS].column == 0 ? '0 : sum[i]);
  end

  // The results. A sum is written after each of its terms; the last write stands.
  logic backwards, storing_sum;
  logic [2:0] destination;

  assign backwards = at[RESULTS].pass == INVERSE;
  assign storing_sum = multiplying[SUMS];
  assign destination = !backwards && at[RESULTS].layer == 6 ? 3'(at[RESULTS].poly) : scratch(!at[RESULTS].layer[0]);

  assign result_o = interleaved(results);
  assign result_index_o = at[RESULTS].pair[6:2];
  assign result_valid_o = transforming[RESULTS] && at[RESULTS].layer == 0;

  kyber_encaps_work_memory memory (
      .clk_i,
      .read_poly_i(operation_i.pass == PRODUCT ? 3'(operation_i.column) : scratch(operation_i.layer[0])),
      .read_index_i(operation_i.pair[6:2]),
      .read_spread_i(operation_i.pass == FORWARD),
      .pairs_o(read),
      .write_poly_i(storing_sum ? scratch(1'b0) : destination),
      .write_index_i(storing_sum ? at[SUMS].pair[6:2] : result_index_o),
      .write_spread_i(!storing_sum && backwards),
      .write_i(storing_sum ? 4'd1 << at[SUMS].pair[1:0] : {4{transforming[RESULTS]}}),
      .pairs_i(storing_sum ? {4{sum}} : backwards ? result_o : results)
  );
endmodule
