// A RAM with one port to write and one to read. Latency: 1 cycle.
module kyber_ntt_ram #(
    parameter int ADDRESS_BITS = 6,
    parameter int WIDTH = 24
) (
    input  logic                    clk_i,
    input  logic                    write_i,
    input  logic [ADDRESS_BITS-1:0] write_address_i,
    input  logic [       WIDTH-1:0] data_i,
    input  logic                    read_i,
    input  logic [ADDRESS_BITS-1:0] read_address_i,
    output logic [       WIDTH-1:0] data_o
);
  // At most 3 kbit, for which a block RAM would be wasted. No word is used that was read while it was written.
  (* ram_style = "distributed", no_rw_check *) logic [WIDTH-1:0] words[1 << ADDRESS_BITS];

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_address_i] <= data_i;
    if (read_i) data_o <= words[read_address_i];
  end
endmodule
