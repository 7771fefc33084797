// The memory around dma_systems. It checks the bus protocol; the host checks the data. A job is a line of input:
//
//   bus dual_port cipher batch command_words stall_percent cut_after hex   ->   cycles hex
//
// With no stalls this is on-chip RAM: it takes a request in every cycle, and answers a read in the next.
// A job with cut_after above 0 is ended by a reset after that many cycles, and has no line of output.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <iostream>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "Vtop.h"

namespace
{

constexpr unsigned WORD = 16, SOURCE = 3, DESTINATION = 0x7ffd; // addresses in words, with carries to come
constexpr unsigned PATIENCE = 10000;                            // cycles in which something must move

struct Job {
  unsigned bus, dual_port, cipher, batch, command_words, stall_percent, cut_after;
  std::vector<uint8_t> input;
};

void require(bool holds, const char *fault)
{
  if (holds) {
    return;
  }
  std::fprintf(stderr, "error: %s\n", fault);
  std::exit(1);
}

void tick(Vtop &top)
{
  top.eval();
  top.clk_i = 1;
  top.eval();
  top.clk_i = 0;
}

void reset(Vtop &top)
{
  top.rst_i = 1, top.start_i = 0, top.read_valid_i = 0;
  tick(top);
  tick(top);
  top.rst_i = 0;
}

void run(Vtop &top, const Job &job, std::mt19937 &chance)
{
  const unsigned bytes = job.bus / 8;
  const auto stalls = [&] { return chance() % 100 < job.stall_percent; };
  std::deque<unsigned> in_flight;
  std::vector<uint8_t> output;
  std::optional<unsigned> held_read, held_write;
  top.source_i = SOURCE, top.destination_i = DESTINATION, top.batch_i = job.batch;
  top.words_i = job.input.size() / WORD, top.command_words_i = job.command_words;
  top.start_i = 1;
  tick(top);
  top.start_i = 0;

  unsigned cycles = 1;
  for (unsigned moved = 0; !top.idle_o; cycles++) {
    if (cycles == job.cut_after) {
      return reset(top);
    }
    require(cycles - moved < PATIENCE, "the job has stopped");
    require(job.dual_port || !(top.read_o && top.write_o), "a read and a write meet on the single port");
    require(!held_read || (top.read_o && top.read_address_o == held_read), "a waiting read changed");
    require(!held_write || (top.write_o && top.write_address_o == held_write), "a waiting write changed");
    top.read_wait_i = stalls(), top.write_wait_i = stalls();
    held_read = top.read_o && top.read_wait_i ? std::optional(top.read_address_o) : std::nullopt;
    held_write = top.write_o && top.write_wait_i ? std::optional(top.write_address_o) : std::nullopt;

    top.read_valid_i = !in_flight.empty() && !stalls();
    top.read_data_i[0] = chance();
    if (top.read_valid_i) {
      std::memcpy(top.read_data_i.data(), &job.input[in_flight.front()], bytes);
      in_flight.pop_front();
    }
    if (top.read_o && !held_read) {
      in_flight.push_back(top.read_address_o - SOURCE * WORD);
      require(in_flight.back() <= job.input.size() - bytes, "a read lies outside the input");
      moved = cycles;
    }
    if (top.write_o && !held_write) {
      require(top.write_address_o == DESTINATION * WORD + output.size(), "a write is out of place");
      require(output.size() < job.input.size(), "more is written than was read");
      const auto *data = reinterpret_cast<const uint8_t *>(top.write_data_o.data());
      output.insert(output.end(), data, data + bytes);
      moved = cycles;
    }
    tick(top);
  }
  top.read_valid_i = 0;
  require(!job.cut_after, "the job ended before its reset");
  std::printf("%u ", cycles);
  for (uint8_t byte : output) {
    std::printf("%02x", byte);
  }
  std::printf("\n");
}

} // namespace

int main(int argc, char **argv)
{
  Verilated::commandArgs(argc, argv);
  Vtop top;
  std::mt19937 chance(0);
  std::string hex;
  top.clk_i = 0, top.bus_i = 0;
  for (Job job; std::cin >> job.bus >> job.dual_port >> job.cipher >> job.batch >> job.command_words >>
                job.stall_percent >> job.cut_after >> hex;) {
    job.input.resize(hex.size() / 2);
    for (size_t i = 0; i < job.input.size(); i++) {
      job.input[i] = std::stoi(hex.substr(2 * i, 2), nullptr, 16);
    }
    if (job.bus != top.bus_i || job.dual_port != top.dual_port_i || job.cipher != top.cipher_i) {
      top.bus_i = job.bus, top.dual_port_i = job.dual_port, top.cipher_i = job.cipher;
      reset(top);
    }
    run(top, job, chance);
  }
  top.final();
}
