import shutil
import threading
import time
import tracemalloc

import numba
import numpy as np
import pytest
from scipy import stats

import bandit_desktop as bd
from bandit_desktop.engine import kernels
from bandit_desktop.engine.lane import Blueprint, Lane
from bandit_desktop.engine.runner import Phase
from bandit_desktop.engine.schedule import Progress, Schedule
from bandit_desktop.engine.trace import Trace
from tests.builders import budget, coins, compiled, experiment, normals, regret, simulate

ARMS = coins(0.3, 0.6, 0.5)


def made(*policies, horizon=3000, runs=700, **settings):
    policies = policies or ("thompson", "ucb1", "epsilon-greedy")
    return compiled(experiment(ARMS, regret(horizon), *policies, runs=runs, **settings))


def numbers(results, policy=slice(None)):
    summary = results.summary
    curves, details = summary.details.curves, summary.details
    arrays = summary.finals.mean, summary.finals.squares, curves.mean, curves.squares
    return [array[policy].tobytes() for array in (*arrays, details.by_arm, details.histogram)]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.mark.parametrize(
    "shape", [{}, {"horizon": 2_000_000, "runs": 3}, {"horizon": 20, "runs": 30_000}]
)
def test_threads_change_no_bit(shape):
    one, five = (bd.run(made(**shape), threads) for threads in (1, 5))
    assert numbers(one) == numbers(five)
    assert one.summary.products.tobytes() == five.summary.products.tobytes()


def test_other_policies_and_labels_change_no_bit():
    alone = bd.run(made({"kind": "ucb1", "label": "Mine"}))
    assert numbers(alone, 0) == numbers(bd.run(made()), 1)
    assert numbers(alone, 0) == numbers(bd.run(made("epsilon-greedy", "thompson", "ucb1")), 2)


def test_another_seed_gives_other_numbers():
    assert numbers(bd.run(made())) != numbers(bd.run(made(seed=2)))


def test_the_lean_kernel_for_coins_agrees_with_the_general_one():
    general = made(feedback=[{"kind": "batch", "size": 1}])
    assert numbers(bd.run(made())) == numbers(bd.run(general))


def test_a_pause_holds_the_work_and_changes_no_bit():
    long = made(horizon=1_000_000, runs=6)
    runner = bd.Runner(long)
    wait_until(lambda: runner.share_done > 0)
    runner.pause()
    assert not runner.wait(0.5)
    held = runner.share_done
    assert not runner.wait(0.1)
    assert (runner.phase, runner.share_done) == (Phase.PAUSED, held)
    runner.resume()
    runner.wait()
    assert runner.phase == Phase.FINISHED
    assert numbers(runner.results()) == numbers(bd.run(long))


def test_a_stop_within_one_huge_run_keeps_its_curve_so_far():
    runner = bd.Runner(made(horizon=10**12, runs=1))
    wait_until(lambda: runner.results().has_numbers)
    runner.stop()
    runner.wait()
    results = runner.results()
    curve = results.curve("regret")
    assert (runner.phase, results.is_partial) == (Phase.STOPPED, True)
    assert curve.pulls[-1] == results.summary.cut_at
    assert curve.mean[:, -1].tolist() == results.final("regret").mean.tolist()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("bandit-")]


def test_stopping_continuing_and_adding_runs_equal_one_run():
    whole = made(runs=5000)
    runner = bd.Runner(whole.replace(runs=4000))
    wait_until(lambda: runner.share_done > 0.1)
    runner.stop()
    runner.wait()
    continued = bd.run(whole.replace(runs=4000), earlier=runner.results())
    assert numbers(bd.run(whole, earlier=continued)) == numbers(bd.run(whole))


def test_results_of_another_experiment_cannot_be_continued():
    with pytest.raises(ValueError, match="only the same experiment"):
        bd.run(made(seed=2), earlier=bd.run(made(runs=5)))


def test_a_summary_equals_the_statistics_of_its_runs():
    small = made("thompson", "ucb1", horizon=200, runs=80)
    ends = [[Trace(small, policy, run).explore(60) for run in range(80)] for policy in (0, 1)]
    regrets = np.array([[history.regret for history in row] for row in ends])
    finals, summary = regrets[:, :, -1], bd.run(small).summary
    assert summary.final("regret").mean == pytest.approx(finals.mean(axis=1))
    assert summary.final("regret").se == pytest.approx(finals.std(axis=1, ddof=1) / 80**0.5)
    assert summary.paired_se()[0, 1] == pytest.approx(np.diff(finals, axis=0).std(ddof=1) / 80**0.5)
    curve, shares = summary.curve("regret"), [0, 0.25, 0.5, 0.9, 1]
    assert curve.se == pytest.approx(regrets[:, :, curve.pulls].std(axis=1, ddof=1) / 80**0.5)
    exact = np.quantile(finals, shares, axis=1, method="inverted_cdf").T
    assert summary.quantiles(shares) == pytest.approx(exact, rel=0.006)


def test_the_area_between_best_mean_and_reward_is_the_regret():
    results = bd.run(made(horizon=12_345, runs=20))
    pulls, reward, _ = results.curve("reward")
    area = ((results.curve("best").mean - reward) * np.diff(pulls, prepend=0)).cumsum(axis=1)
    assert pulls[-1] == 12_345
    assert area == pytest.approx(results.curve("regret").mean)


def test_memory_is_flat_in_runs_and_horizon():
    def peak(**shape):
        experiment = made("ucb1", **shape)
        tracemalloc.start()
        bd.run(experiment, threads=1)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    assert peak(horizon=20, runs=600_000)[0] < 1.2 * peak(horizon=20, runs=60_000)[0]
    assert peak(horizon=10**7, runs=1)[0] < 2 * peak(horizon=10**6, runs=1)[0]


def test_ten_thousand_arms():
    bandit = {
        "kind": "arms",
        "arms": [{"kind": "bernoulli", "p": 0.1, "count": 9999}, *coins(0.9)["arms"]],
    }
    results = simulate(bandit, regret(20_000), "uniform", "ucb1", runs=2)
    assert results.final("regret").mean[0] == pytest.approx(2 * 9999 * 0.8)
    assert results.summary.by_arm("pulls").sum(axis=1).tolist() == [20_000, 20_000]


def test_a_last_incomplete_batch_is_pulled_but_not_observed():
    batches = [{"kind": "batch", "size": 10}]
    summary = simulate(normals(0, 1), regret(15), "uniform", feedback=batches, runs=1).summary
    assert sorted(summary.by_arm("pulls")[0]) == [5, 10]
    assert summary.by_arm("observed")[0].tolist() == (summary.by_arm("pulls")[0] == 10).tolist()


def test_feedback_transforms_the_same_draws():
    def first_pulls(*feedback):
        trace = Trace(experiment(normals(0, 1), regret(30), "uniform", feedback=feedback), 0, 4)
        trace.explore(60)
        return [trace.moment(done) for done in range(30)]

    likes = first_pulls({"kind": "levels", "thresholds": [0.3]})
    assert [m.observation for m in likes] == [m.reward > 0.3 for m in first_pulls()]


def test_noise_scales_the_spread_and_keeps_the_means():
    def error(noise):
        bandit = normals(0.1, -0.1) | {"noise": noise}
        return simulate(bandit, budget(50), "uniform", runs=40_000).final("error").mean[0]

    exact = [0, *stats.norm.cdf(-0.1 * np.sqrt(50) / np.array([0.5, 2]))]
    assert [error(0), error(0.5), error(2)] == pytest.approx(exact, abs=0.008)


def test_regret_under_drift_is_against_the_best_arm_of_the_moment():
    phases = [
        {"pulls": 100, "arms": coins(0.9, 0.1)["arms"]},
        {"pulls": 50, "arms": coins(0.2, 0.4)["arms"]},
    ]
    results = simulate({"kind": "abrupt", "phases": phases}, regret(300), "uniform", runs=3)
    assert results.final("regret").mean[0] == pytest.approx(2 * (100 * 0.4 + 50 * 0.1))


def test_observed_arms_are_drawn_from_their_posterior():
    arms = [
        {"kind": "observed", "values": [0, 1], "counts": counts} for counts in ([280, 0], [7, 3])
    ]
    drawn, literal = (
        simulate(
            {"kind": "arms", "arms": arms, "posterior": flag}, regret(2), "uniform", runs=40_000
        )
        for flag in (True, False)
    )
    assert drawn.summary.by_arm("mean")[0] == pytest.approx([0.5 / 281, 3.5 / 11], rel=0.03)
    assert literal.summary.by_arm("mean")[0] == pytest.approx([0, 0.3])


def test_a_sweeps_points_equal_the_same_experiments_run_alone():
    sweep = {"kind": "sweep", "axes": [{"vary": "policies[2].c", "values": [0.5, 3]}]}
    results = bd.run(made(study=sweep))
    alone = bd.run(made({"kind": "ucb1", "c": 3}))
    assert results.points[2].policies == (1,)
    assert results.summaries[2].finals.mean.tobytes() == alone.summary.finals.mean.tobytes()


def test_an_edited_sweep_runs_only_the_points_that_changed():
    def swept(c, *values):
        study = {"kind": "sweep", "axes": [{"vary": "policies[1].c", "values": values}]}
        return made({"kind": "ucb1", "c": c}, horizon=50, runs=40, study=study)

    first, edited = bd.run(swept(1, 0.5, 2)), swept(0.5, 0.25, 0.5, 2)
    carried = bd.run(edited, earlier=first.carried_into(edited))
    assert carried.summaries[2:] == first.summaries[1:]  # The very same objects.
    for kept, afresh in zip(carried.summaries, bd.run(edited).summaries, strict=True):
        assert np.array_equal(kept.final("regret"), afresh.final("regret"))
    assert first.carried_into(edited.replace(seed=2)) is None


def test_a_sweep_holds_only_the_states_that_are_in_use():
    study = {"kind": "sweep", "axes": [{"vary": "policies[1].c", "low": 0, "high": 1, "steps": 60}]}
    policy = {"kind": "sliding-window-ucb", "window": 50_000}  # 800 kB of state.
    swept = made(policy, horizon=50_000, runs=1, study=study)
    tracemalloc.start()
    bd.run(swept, threads=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 800_000


def test_a_damaged_kernel_is_not_used_but_forgotten(tmp_path, monkeypatch):
    arguments = Lane(Blueprint(made("ucb1"), 0, False), range(1)).arguments(0)
    signature = tuple(map(numba.typeof, arguments))
    copy = shutil.copytree(kernels.cache_folder(), tmp_path / "kernels")
    monkeypatch.setattr(kernels, "cache_folder", lambda: copy)
    assert kernels.Kernel(signature).find()
    for path in copy.rglob("*.nbc"):
        path.write_bytes(b"")
    assert kernels.Kernel(signature).find() is None
    assert kernels.Kernel(signature).load()


def test_a_preview_of_a_block_is_the_summary_of_its_first_runs():
    progress = Progress(made(horizon=100, runs=200).points[0], None, None)
    schedule, shown = Schedule([progress], most_open=1, preview=1.0), {}
    while job := schedule.take():
        job.lane.advance(10**6)
        schedule.give_back(job, seconds=1.0)
        if progress.summary and progress.summary.runs > progress.runs:
            shown[progress.summary.runs] = progress.summary
    assert len(shown) > 20
    for summary in (shown[max(shown)], progress.summary):
        alone = bd.run(made(horizon=100, runs=summary.runs)).summary
        assert summary.details.curves.mean.tobytes() == alone.details.curves.mean.tobytes()
        assert summary.finals.squares.tobytes() == alone.finals.squares.tobytes()


def test_a_moment_can_be_asked_for_before_the_run_is_explored():
    assert Trace(made(), 0, run=0).moment(1234).pulls.sum() == 1234
