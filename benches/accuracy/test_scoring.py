"""The benchmark must notice a wrong answer, and pass a right one."""

import unittest
from pathlib import Path

from figures import Figure
from games import replayed
from geometry import true_range
from photos import range_seen
from program import Trial


def unit(number, x, squad=0):
    outline = [[x - 0.5, 0], [x + 0.5, 0], [x + 0.5, 1], [x - 0.5, 1]]
    return {
        "id": number,
        "squad": squad,
        "side": 0,
        "at_in": [x, 0.5],
        "outline_in": outline,
        "width_in": 1,
        "visible": 1,
    }


def stated(number, x, moved_in=0):
    return {"id": number, "at_in": [x, 0.5], "moved_in": moved_in, "hidden": False, "chance": 0.99, "side": 0}


def scored(second_frame, names=("still", "followed", "move true", "loss told", "loss true")):
    """The first man stays, the second moves 4 in, and the third, of another squad, falls."""
    photos = [[unit(0, 0), unit(1, 5), unit(2, 20, squad=1)], [unit(0, 0), unit(1, 9)]]
    frames = [[stated(7, 0), stated(8, 5), stated(9, 20)], second_frame]

    class Replay(Trial):
        def reply(self, *_):
            return {
                "frames": [{"photo": f"{k}.jpg", "units": it, "chances": [[9, 0.9]]} for k, it in enumerate(frames)]
            }

    truth = {"photos": [{"file": f"photos/{k}.jpg", "units": units} for k, units in enumerate(photos)]}
    seen = replayed(Replay(Path(), Path(), Path(), truth), [])
    return [seen[name] for name in names]


class Scoring(unittest.TestCase):
    def test_a_range_is_edge_to_edge(self):
        self.assertAlmostEqual(true_range(unit(0, 0), unit(1, 13)), 12)

    def test_a_confident_miss_is_a_blunder_and_a_refusal_is_no_answer(self):
        pair = unit(0, 0), unit(1, 13)
        seen = [range_seen(pair, {"distance_in": 12.6, "uncertainty_in": it}, as_share=True) for it in (0.1, 0.3, 1)]
        self.assertEqual([(it["holds"], it["blunder"]) for it in seen], [(False, True), (False, False), (True, False)])
        self.assertAlmostEqual(seen[0]["error"], 0.05)
        self.assertEqual(range_seen(pair, {"error": "no base"}, as_share=True), {"answered": False})

    def test_a_true_replay_scores_in_full(self):
        self.assertEqual(scored([stated(7, 0), stated(8, 9, 4)]), [[1], [1], [1], [1], [1]])

    def test_only_a_sure_claim_counts_as_stated(self):
        self.assertEqual(scored([stated(7, 0), stated(8, 9, 4)], ("sure move true", "sure loss true")), [[1], []])

    def test_a_dead_man_who_becomes_an_enemy_scores_nothing(self):
        self.assertEqual(scored([stated(7, 0), stated(9, 9, 11)]), [[1], [0], [0], [0], [0]])

    def test_errors_that_go_together_within_a_scene_widen_the_sampling_error(self):
        figure = Figure("Found", "found")
        together, mixed = [{"found": [k % 2] * 50} for k in range(16)], [{"found": [0, 1] * 25}] * 16
        self.assertAlmostEqual(figure.sampling_error(together), 0.125, delta=0.015)
        self.assertEqual(figure.sampling_error(mixed), 0)
        self.assertTrue(figure.row(dict(enumerate(together))).endswith("| 800 | 0.000 (0) |"))
