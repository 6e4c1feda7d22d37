import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from course_lib.fairness import difference_interval, rate_draws, rate_intervals
from course_lib.shift import LogisticRatio


def test_a_tpr_gets_jeffreys_interval():
    found = rate_intervals([1] * 40, [1] * 12 + [0] * 28, ["a"] * 40, "tpr", n_draws=100_000)
    expected = [0.3, *stats.beta(12.5, 28.5).interval(0.95)]
    assert found.loc["a"].tolist() == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize(
    ("rate", "first", "second"), [("acceptance", 0.3, 0.3), ("tpr", 0.7, 0.7), ("tpr", 0.8, 0.5)]
)
@pytest.mark.slow
def test_coverage_is_close_to_nominal(rate, first, second):
    rng, trials = np.random.default_rng(0), 500
    groups = np.repeat([0, 1], [200, 80])
    hits = np.zeros(2)
    for _ in range(trials):
        y = rng.random(280) < 0.5
        decisions = rng.random(280) < np.where(groups == 0, first, second)
        options = {"rate": rate, "n_draws": 600, "random_state": rng}
        _, low, high = rate_intervals(y, decisions, groups, **options).to_numpy()[0]
        difference = difference_interval(y, decisions, groups, 0, 1, **options)
        hits += [low <= first <= high, difference.low <= first - second <= difference.high]
    assert hits / trials == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / trials))


def test_nine_rows_and_one_claim_no_certainty():
    y, decisions, groups = [1] * 9 + [0], [1] * 10, ["a"] * 9 + ["b"]
    found = rate_intervals(None, decisions, groups)
    assert (found.high == 1).all()
    assert found.low["a"] < 0.8
    assert found.low["b"] < 0.2
    difference = difference_interval(None, decisions, groups, "a", "b")
    assert difference.low < -0.1 and difference.high > 0.6
    with pytest.warns(UserWarning, match="'b' has no cases"):
        undefined = difference_interval(y, decisions, groups, "a", "b", "tpr")
    assert np.isnan(undefined.estimate) and undefined.high - undefined.low > 0.9


def test_a_weight_counts_as_repeated_rows():
    weighted = rate_draws(None, [1, 0], ["a", "a"], sample_weight=[3, 2])
    assert weighted.equals(rate_draws(None, [1, 1, 1, 0, 0], ["a"] * 5))


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="Compare two of the groups"):
        difference_interval(None, [1, 0], ["a", "b"], "a", "c")
    with pytest.raises(ValueError, match="level must be"):
        rate_intervals(None, [1, 0], ["a", "b"], level=95)
    with pytest.raises(ValueError, match="y must be"):
        rate_intervals(None, [1, 0], ["a", "b"], "tpr")
    with pytest.raises(ValueError, match="importance_weight holds a negative value"):
        rate_intervals(None, [1, 0], ["a", "b"], importance_weight=[1, -1])


def test_accuracy_counts_both_kinds_of_right_decision():
    found = rate_intervals([1, 1, 0, 0, 0], [1, 0, 0, 0, 1], None, "accuracy", n_draws=100_000)
    expected = [0.6, *stats.beta(3 + 1, 2 + 1).interval(0.95)]
    assert found.loc["all"].tolist() == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("size", [1e-200, 7, 1e200])
def test_equal_importance_weights_change_nothing(size):
    data = [1, 0, 1, 1], [1, 0, 0, 1], list("aabb")
    assert rate_draws(*data, importance_weight=[size] * 4).equals(rate_draws(*data))


def test_many_weighted_rows_give_the_interval_of_the_delta_method():
    rng = np.random.default_rng(0)
    w, groups, people = rng.exponential(size=20_000), rng.integers(2, size=20_000), [1, 3] * 10_000
    r = rng.random(20_000) < expit(w - 1)
    found = difference_interval(
        None, r, groups, 0, 1, sample_weight=people, importance_weight=w, n_draws=50_000
    )
    w, r, groups = (np.repeat(column, people) for column in (w, r, groups))
    shares = [w * (groups == a) / w[groups == a].sum() for a in (0, 1)]
    error = np.sqrt(sum(share**2 @ (r - share @ r) ** 2 for share in shares))
    expected = (shares[0] - shares[1]) @ r + error * np.array([0, -1.96, 1.96])
    assert found == pytest.approx(expected, abs=0.05 * error)


def test_fractions_given_as_counts_are_warned_of():
    with pytest.warns(UserWarning, match="no whole number in 1 of 2 rows.*importance_weight="):
        rate_intervals(None, [1, 0], ["a", "a"], sample_weight=[0.4, 2])


def coverage(weights_of, trials, n_source=500, n_target=500, argument="importance_weight"):
    """How often the 95% interval from N(0, 1) holds the accuracy on N(1.2, 1)."""
    rng, hits = np.random.default_rng(0), 0
    truth = stats.norm(1.2).expect(lambda x: expit(2 - 1.5 * x))
    for _ in range(trials):
        x, target = rng.normal(size=n_source), rng.normal(1.2, size=n_target)
        right = rng.random(n_source) < expit(2 - 1.5 * x)
        options = {argument: weights_of(x, target), "n_draws": 1000, "random_state": rng}
        _, low, high = rate_intervals(x * 0 + 1, right, None, "accuracy", **options).loc["all"]
        hits += low <= truth <= high
    return hits / trials


def true_weights(x, target):
    return np.exp(1.2 * x - 1.2**2 / 2)


def estimated_weights(x, target):
    return LogisticRatio().fit(x, target).weights(x)


@pytest.mark.parametrize("weights_of", [true_weights, estimated_weights])
@pytest.mark.slow
def test_importance_weights_cover_the_accuracy_on_the_target(weights_of):
    assert coverage(weights_of, 300) == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / 300))


@pytest.mark.filterwarnings("ignore:sample_weight is no whole number")
def test_the_same_weights_taken_for_counts_do_not():
    assert coverage(true_weights, 200, argument="sample_weight") < 0.8


@pytest.mark.filterwarnings("ignore::course_lib.shift.OverlapWarning")
def test_the_error_of_weights_from_a_small_target_is_not_covered():
    assert coverage(estimated_weights, 60, n_source=2000, n_target=30) < 0.8
