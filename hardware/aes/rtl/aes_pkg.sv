// The S-box's table, worked out from its definition in FIPS 197.
package aes_pkg;
  // 3 generates the field's units, so its powers i and 255 - i are each other's inverse.
  function automatic [8*256-1:0] tabulate(input logic [7:0] offset);
    logic [8*256-1:0] powers;
    logic [7:0] x;
    integer i;
    x = 1;
    for (i = 0; i < 256; i = i + 1) begin
      powers[8*i+:8] = x;
      x = x ^ (x << 1) ^ (x[7] ? 8'h1b : 8'h00);
    end
    tabulate = {256{offset}};
    for (i = 0; i < 255; i = i + 1) begin
      x = powers[8*(255-i)+:8];
      x = x ^ {x[6:0], x[7]} ^ {x[5:0], x[7:6]} ^ {x[4:0], x[7:5]} ^ {x[3:0], x[7:4]};
      tabulate[8*powers[8*i+:8]+:8] = x ^ offset;
    end
  endfunction

  localparam logic [8*256-1:0] TABLE = tabulate(8'h63);
endpackage
