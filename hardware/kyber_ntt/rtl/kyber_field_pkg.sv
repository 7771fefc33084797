// Arithmetic modulo Kyber's prime.
package kyber_field_pkg;
  localparam int Q = 3329;
  localparam int ZETA = 17;  // of order 256
  localparam int RADIX = 1 << 12;  // kyber_multiplier divides by this
  localparam int MULTIPLIER_LATENCY = 5;

  typedef logic [11:0] residue_t;  // from 0 to q - 1

  // x mod q, for -q <= x < q in two's complement. q has four set bits, so this costs four LUTs and a carry chain.
  function automatic residue_t lift(input logic [12:0] x);
    return x[11:0] + (x[12] ? residue_t'(Q) : '0);
  endfunction

  // For tables only: scale * zeta^exponent mod q, with an exponent below 256.
  function automatic residue_t scaled_root(input int scale, input logic [7:0] exponent);
    int value = scale % Q;
    int square = ZETA;
    for (int i = 0; i < 8; i++) begin
      if (exponent[i]) value = value * square % Q;
      square = square * square % Q;
    end
    return residue_t'(value);
  endfunction
endpackage
