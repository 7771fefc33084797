// Issues the arithmetic, an operation a cycle: the three transforms of y, and then for each row of the result three
// products and an inverse transform. It waits only for what the sponge has yet to deliver.
module kyber_encaps_schedule
  import kyber_encaps_pkg::*;
(
    input  logic              clk_i,
    input  logic              rst_i,
    input  logic       [ 2:0] noise_polys_i,
    input  logic       [10:0] matrix_pairs_i,
    output logic       [10:0] matrix_address_o,
    output operation_t        operation_o,
    output logic              valid_o
);
  // A product passes two butterflies. The transform after it must not catch up with it.
  localparam int PAUSE = PRODUCT_LATENCY + 1;

  operation_t now;
  logic [3:0] row_start, pause;
  logic finished;

  assign operation_o = now;
  assign matrix_address_o = {row_start + 4'(now.column), now.pair};

  always_comb
    unique case (now.pass)
      FORWARD: valid_o = noise_polys_i > 3'(now.poly);
      PRODUCT: valid_o = matrix_pairs_i > matrix_address_o && !finished;
      default: valid_o = noise_polys_i > 3'(K) + 3'(now.poly) && pause == 0;
    endcase

  always_ff @(posedge clk_i) begin
    if (pause != 0) pause <= pause - 1;

    if (valid_o && now.pass == PRODUCT) begin
      now.column <= now.column + 1;
      if (now.column == 2'(K - 1)) begin
        now.column <= '0;
        now.pair   <= now.pair + 1;
        if (now.pair == '1) begin
          now.pass <= INVERSE;
          now.layer <= 6;
          pause <= 4'(PAUSE);
        end
      end
    end else if (valid_o) begin
      now.pair <= now.pair + 4;
      if (now.pair[6:2] == '1) begin
        now.layer <= now.pass == FORWARD ? now.layer + 1 : now.layer - 1;
        if (now.pass == FORWARD && now.layer == 6) begin
          now.layer <= 1;
          now.poly  <= now.poly + 1;
          if (now.poly == 2'(K - 1)) {now.pass, now.poly} <= {PRODUCT, 2'd0};
        end
        if (now.pass == INVERSE && now.layer == 0) begin
          now.pass  <= PRODUCT;
          now.poly  <= now.poly + 1;
          row_start <= now.poly == 2'(K - 1) ? '0 : row_start + 4'(K);  // the last row is t, which came first
          finished  <= now.poly == 2'(K);
        end
      end
    end

    if (rst_i) begin
      now <= '{pass: FORWARD, layer: 1, default: '0};  // layer 0 is looked up
      row_start <= 4'(K);
      {pause, finished} <= '0;
    end
  end
endmodule
