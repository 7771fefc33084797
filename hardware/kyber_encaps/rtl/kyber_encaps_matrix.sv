// Twelve transformed polynomials: the key's t, and then the transposed matrix row by row.
//
// All come four candidates a cycle through one comparison with q. For the matrix it is the rejection sampling of
// FIPS 203, Algorithm 7; for t it is the modulus check of Section 7.2. Latency: 3 cycles to write, 1 to read.
module kyber_encaps_matrix
  import kyber_field_pkg::*;
  import kyber_encaps_pkg::*;
(
    input  logic               clk_i,
    input  logic               rst_i,
    input  candidates_t        candidates_i,
    input  logic               valid_i,
    input  logic               from_key_i,
    input  logic               new_entry_i,
    output logic               entry_full_o,   // until the next entry, candidates are dropped
    output logic               bad_modulus_o,
    output logic        [10:0] pairs_o,        // that can be read
    input  logic        [10:0] address_i,      // of a pair
    output pair_t              pair_o
);
  candidates_t candidates_d1, candidates_d2;
  logic valid_d1, valid_d2, from_key_d1, from_key_d2;
  logic [3:0] below_q;

  always_ff @(posedge clk_i) begin
    {candidates_d1, candidates_d2} <= {candidates_i, candidates_d1};
    {from_key_d1, from_key_d2} <= {from_key_i, from_key_d1};
    {valid_d1, valid_d2} <= rst_i ? '0 : {valid_i, valid_d1};
    for (int i = 0; i < 4; i++) below_q[i] <= candidates_d1[i] < residue_t'(Q);
  end

  logic [11:0] filled;
  logic [8:0] in_entry;
  logic [2:0] accepted;
  logic [3:0][1:0] source;  // the candidate that goes to each bank
  logic writing;

  always_comb begin
    accepted = '0;
    source   = '0;
    for (int i = 0; i < 4; i++) begin
      source[filled[1:0]+accepted[1:0]] = 2'(i);  // a rejected one is overwritten, now or later
      accepted += 3'(below_q[i]);
    end
  end

  assign in_entry = 9'(filled[7:0]) + 9'(accepted);
  assign writing  = valid_d2 && (from_key_d2 || !entry_full_o);
  assign pairs_o  = filled[11:1];

  always_ff @(posedge clk_i) begin
    if (new_entry_i) entry_full_o <= 1'b0;
    if (writing) begin
      filled <= in_entry[8] ? {filled[11:8] + 4'd1, 8'd0} : {filled[11:8], in_entry[7:0]};
      entry_full_o <= in_entry[8];
      if (from_key_d2 && below_q != '1) bad_modulus_o <= 1'b1;
    end
    if (rst_i) {filled, entry_full_o, bad_modulus_o} <= '0;
  end

  // Coefficient i is in bank i mod 4. Every bank is written: what lands beyond the accepted ones is never read.
  pair_t [1:0] read;
  logic odd_pair;
  for (genvar bank = 0; bank < 4; bank++) begin : g_bank
    (* no_rw_check *) residue_t coefficients[1024];
    always_ff @(posedge clk_i) begin
      if (writing) coefficients[filled[11:2]+10'(3'(filled[1:0])>3'(bank))] <= candidates_d2[source[bank]];
      read[bank/2][bank%2] <= coefficients[address_i[10:1]];
    end
  end

  always_ff @(posedge clk_i) odd_pair <= address_i[0];
  assign pair_o = read[odd_pair];
endmodule
