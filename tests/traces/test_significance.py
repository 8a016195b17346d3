from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rootcall.servers.kit.changepoint.requests import find_rise
from rootcall.servers.kit.changepoint.runs import episode
from rootcall.servers.kit.significance import count_p, proportion_p, strength, trend
from rootcall.servers.traces.analysis.points import Point

counts = st.integers(0, 30)


@given(counts, counts, counts, counts)
def test_proportions_agree_with_counting_the_tables(hits, misses, base_hits, base_misses):
    total, base_total, both = hits + misses, base_hits + base_misses, hits + base_hits
    tables = sum(comb(total, k) * comb(base_total, both - k) for k in range(hits, both + 1))
    exact = tables / comb(total + base_total, both) if hits * base_total > base_hits * total else 1
    assert proportion_p(hits, total, base_hits, base_total) == pytest.approx(exact)


def test_counts_are_weighed_by_their_exposure():
    assert count_p(5, 60, 0, 60) == pytest.approx(1 / 32)
    assert count_p(5, 600, 1, 60) == 1
    assert count_p(2_000_000, 60, 1_000_000, 60) < 1e-100


def test_strength_needs_both_certainty_and_size():
    assert [strength(1e-9, 0.2), strength(1e-3, 1), strength(1e-3, 1, tests=1000), strength(0, 1)] == [0.2, 0.5, 0, 1]


def test_an_episode_spans_its_lulls_and_ignores_a_stray():
    assert episode([0, 1] + [0] * 20 + [1, 1, 0, 1, 1, 1] + [0] * 9) == range(22, 28)
    assert (episode([1, 1, 1]), episode([1, 1, 1], usual=0), episode([])) == (range(0), range(3), range(0))


def test_a_trend_is_short_and_keeps_the_step():
    points = trend(range(1000), [0] * 500 + [8] * 500)
    assert len(points) == 40 and points[19] == [475, 0] and points[20] == [500, 8]


def test_a_rise_is_compared_with_the_time_after_it_too_and_needs_some_time_before():
    points, marks = [Point(second, 0, None) for second in range(100)], [3 <= second < 9 for second in range(100)]
    rise = find_rise(points, marks, start=0)
    assert (rise.run, rise.now, rise.usual, rise.until) == (range(3, 9), (6, 6), (0, 94), 8)
    assert rise.p() == pytest.approx(1 / comb(100, 6))
    assert find_rise(points, marks, start=0, fewest=4) is None
    assert find_rise(points[3:], marks[3:], start=0) is None
