// Runs a system on each line of its input, ek || m in hex. It answers with K || c, the core's cycles, and the words
// that went to it and came from it. Cycles count from each frame's first word to its answer's last.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "Vtop.h"
#include "system.h"

namespace
{

constexpr size_t WORD_BYTES = 4;
constexpr size_t PATIENCE = 100000; // cycles for one exchange

struct Traffic {
  size_t cycles, words_in, words_out;
} traffic;
Vtop *core;

void fail(const char *reason)
{
  std::fprintf(stderr, "error: %s\n", reason);
  std::exit(1);
}

void set_clock(bool high)
{
  core->clk_i = high;
  core->eval();
}

template <size_t SIZE> bool read_hex(std::array<uint8_t, SIZE> &bytes)
{
  for (uint8_t &byte : bytes) {
    if (std::scanf("%2hhx", &byte) != 1) {
      return false;
    }
  }
  return true;
}

} // namespace

void core_exchange(const void *frame, size_t frame_bytes, void *answer, size_t answer_bytes)
{
  size_t sent = 0, received = 0;
  for (size_t waited = 0; received < answer_bytes; waited++) {
    if (waited == PATIENCE) {
      fail("the core does not answer");
    }
    core->s_axis_tvalid = sent < frame_bytes;
    core->s_axis_tlast = sent + WORD_BYTES == frame_bytes;
    if (core->s_axis_tvalid) {
      std::memcpy(&core->s_axis_tdata, static_cast<const uint8_t *>(frame) + sent, WORD_BYTES);
    }
    set_clock(false);
    if (core->s_axis_tvalid && core->s_axis_tready) {
      sent += WORD_BYTES;
      traffic.words_in++;
    }
    if (core->m_axis_tvalid) {
      std::memcpy(static_cast<uint8_t *>(answer) + received, &core->m_axis_tdata, WORD_BYTES);
      received += WORD_BYTES;
      traffic.words_out++;
      if (static_cast<bool>(core->m_axis_tlast) != (received == answer_bytes)) {
        fail("the core's answer has the wrong length");
      }
    }
    traffic.cycles += sent > 0;
    set_clock(true);
  }
}

int main(int argc, char **argv)
{
  VerilatedContext context;
  context.commandArgs(argc, argv);
  Vtop top{&context};
  core = &top;
  top.s_axis_tvalid = 0;
  top.m_axis_tready = 1;
  top.rst_i = 1;
  for (const bool high : {false, true, false, true}) {
    set_clock(high);
  }
  top.rst_i = 0;

  std::array<uint8_t, EK_BYTES + M_BYTES> in{};
  std::array<uint8_t, KEY_BYTES + C_BYTES> out{};
  while (read_hex(in)) {
    traffic = {};
    system_encaps(out.data(), &out[KEY_BYTES], in.data(), &in[EK_BYTES]);
    for (const uint8_t byte : out) {
      std::printf("%02x", byte);
    }
    std::printf(" %zu %zu %zu\n", traffic.cycles, traffic.words_in, traffic.words_out);
  }
  top.final();
}
