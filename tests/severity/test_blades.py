import cv2
import numpy as np

from leafscope.severity.blades import dead_centres, refine_outline, stalk_of


def discs(*placed):
    mask = np.zeros((200, 300), np.uint8)
    for x, y, radius, value in placed:
        cv2.circle(mask, (x, y), radius, value, cv2.FILLED)
    return mask


def seen_as(leaf):
    return np.where(leaf, 9.0, -9.0)


def test_an_outline_that_is_a_little_off_moves_to_the_leafs_edge():
    leaf = discs((100, 100, 70, 1))
    np.testing.assert_array_equal(
        refine_outline(discs((103, 99, 69, 1)), seen_as(leaf), 0.04, 2), leaf
    )


def test_a_touching_neighbour_is_never_taken_in():
    own, neighbour = discs((100, 100, 70, 1)), discs((200, 100, 60, 1))
    blade = refine_outline(own, seen_as(own | neighbour), 0.04, 2)
    assert np.sum(blade != own) < 0.002 * own.sum()


def test_a_clear_hole_is_left_out_and_a_doubtful_one_is_not():
    outline, hole = discs((100, 100, 70, 1)), discs((100, 100, 10, 1)) > 0
    for log_odds, kept in ((-9, 0), (-1, 1)):
        blade = refine_outline(outline, np.where(hole, log_odds, seen_as(outline)), 0.04, 2)
        assert np.all(blade[hole] == kept)


def test_a_hole_is_a_dead_centre_only_inside_a_lesion():
    thin_rim = ((190, 100, 11, 2), (190, 100, 10, 0))
    tissues = discs((150, 100, 90, 1), *thin_rim, (110, 100, 20, 2), (110, 100, 12, 0))
    centres = dead_centres(tissues.clip(0, 1), tissues == 2)
    np.testing.assert_array_equal(centres, discs((110, 100, 12, 1)))


def test_a_stalk_is_cut_off_but_no_tip_is():
    blade = discs((100, 100, 70, 1))
    cv2.fillPoly(blade, [np.array([(40, 70), (5, 100), (40, 130)])], 1)
    stalk = stalk_of(cv2.line(blade.copy(), (160, 100), (280, 110), 1, 6))
    assert stalk[:, 178:281].any(axis=0).all()
    assert not np.any(stalk & blade)

    grass = cv2.fillPoly(np.zeros_like(blade), [np.array([(5, 85), (295, 100), (5, 115)])], 1)
    assert not stalk_of(grass).any()
