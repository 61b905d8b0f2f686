import numpy as np

from leafscope_training.synthesis.effects import randomly_turned, recoloured, with_grain


def test_planes_turn_together_into_all_eight_orientations():
    rng, plane, seen = np.random.default_rng(0), np.arange(6).reshape(2, 3), set()
    for _ in range(100):
        flat, deep = randomly_turned(rng, plane, np.dstack([plane, -plane]))
        assert np.array_equal(deep, np.dstack([flat, -flat]))
        seen.add(str(flat))
    assert len(seen) == 8


def test_recolouring_scales_and_clips_each_channel_and_can_make_grey():
    pixel = np.uint8([[[200, 100, 50]]])
    assert recoloured(pixel, np.array([2, 1, 0.5]), offset=5).tolist() == [[[255, 105, 30]]]
    assert recoloured(pixel, np.ones(3), saturation=0).tolist() == [[[124, 124, 124]]]


def test_grain_does_not_wrap_round_at_black():
    grainy = with_grain(np.random.default_rng(0), np.zeros((16, 16, 3), np.uint8), 3)
    assert set(grainy.ravel()) == {0, 1, 2, 3}
