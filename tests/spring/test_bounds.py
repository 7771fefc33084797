"""Derives the ranges that arithmetic_*.h and parities.h state, by trying every input of each step in 16-bit words."""

import numpy as np
import pytest

Q = 257


def span(least, most):
    return np.arange(least, most + 1, dtype=np.int32)


def limits(x):
    return int(x.min()), int(x.max())


def signed(x):
    return x.astype(np.int16).astype(np.int32)


def unsigned(x):
    return x.astype(np.uint16).astype(np.int32)


def centred_power(e):
    """Of z = 1/3."""
    return (pow(3, -e, Q) + 128) % Q - 128


def fold(x):
    return (x & 255) - (x >> 8)


def shrink_paper(x):
    folded = fold(signed(x))
    return folded - Q * (folded > 128)


def assert_congruent(found, exact, expected_limits):
    assert not ((found - exact) % Q).any()
    assert limits(found) == expected_limits


def test_a_transform_of_size_8_grows_a_spread_85_times():
    weights = np.array([[centred_power(32 * j * k) for j in range(8)] for k in range(1, 8)])
    assert centred_power(32) == -4
    assert not weights.sum(axis=1).any()
    assert weights.clip(min=0).sum(axis=1).max() == 85


def test_the_last_factors_add_up_to_238():
    assert max(abs(centred_power(i)) + abs(centred_power(3 * i)) for i in range(128)) == 238


def test_constants():
    assert pow(3, 176, Q) * 128 % Q == 1 and 3 * 86 % Q == 1
    assert 256 * max(pow(3, 2 * j + 1, Q) for j in range(128)) + Q <= 2**16  # a step of Horner's rule


class TestFast:
    def test_reduction_is_right_from_1_to_2_16_and_no_further(self):
        v = span(0, 2**16 + 1)
        right = unsigned(255 * v) * Q >> 16 == (v - 1) % Q
        assert limits(v[right]) == (1, 2**16) and right[1:-1].all()

    def test_twiddle(self):
        x, seen = span(-85 * 255, 85 * 255), []
        for w in range(-128, 129):
            high = x * 255 * w >> 16
            v = x * w - Q * high
            assert (unsigned(x * 255 * w + high) == unsigned(255 * v)).all()
            seen += limits(v)
        assert min(seen) >= -42 and max(seen) <= 299

    def test_shrink(self):
        v = span(-85 * (299 + 42), 85 * (299 + 42))
        assert_congruent(signed(255 * (v + 32897)) * Q >> 16, v, (-129, 128))

    def test_combine(self):
        v = span(-129 * 238, 129 * 238)
        assert_congruent(unsigned(255 * (v + 32897)) * Q >> 16, v, (0, 256))

    def test_one_comparison_gives_the_parity_of_twice_the_sum(self):
        v = span(-129 * 238, 129 * 238)
        odd = signed(255 * (v + 32897 - 65) + 32768) < 32641 - 32768
        assert (odd == ((2 * v + 128) % Q - 128) % 2).all()


class TestPaper:
    def test_shrink_takes_any_word(self):
        x = span(-(2**15), 2**15 - 1)
        assert limits(fold(x)) == (-127, 383)
        assert_congruent(shrink_paper(x), x, (-128, 128))

    @pytest.mark.parametrize("w", [-128, 128])
    def test_twiddle_is_exact_only_with_the_bias(self, w):
        x = span(-85 * 256, 85 * 256)
        assert_congruent(shrink_paper(fold(unsigned(x + 32896)) * w), x * w, (-128, 128))
        assert ((shrink_paper(fold(x) * w) - x * w) % Q).any()

    def test_combine(self):
        v = span(-128 * 238, 128 * 238)
        folded = fold(unsigned(v + 32896))
        assert_congruent(folded + Q * (folded < 0), v, (0, 256))
