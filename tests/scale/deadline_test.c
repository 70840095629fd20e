// Worlds that the host ticks one by one, with the same deadline.

#include "fleet.h"

enum { WORLDS = 120, TURNS_THAT_FIT = 20, ALLOWED = TURNS_THAT_FIT * READ_NANOSECONDS };

static wick_tick_report tick_until(test_world *w, uint64_t deadline) {
    wick_tick_report report = {.size = sizeof report};
    assert_ok(WORLD_CALL(w, worlds.tick, SIZED(wick_tick, .deadline = deadline), &report));
    return report;
}

// Each world of a range has new work in every tick. Notes the tick in which it last did any.
static void overload(const fleet *all, int first, int end, int tick, int *last_served) {
    const uint64_t deadline = fleet_clock(NULL) + ALLOWED;
    for (int i = first; i < end; i++) {
        toggle_torch(all->worlds[i]);
        if (tick_until(all->worlds[i], deadline).units > 0)
            last_served[i] = tick;
    }
    assert_in_range(fleet_clock(NULL), deadline - ALLOWED / 4, deadline + ALLOWED / 5);
}

static void assert_none_waits_longer(const int *last_served, int tick, int longest) {
    for (int i = 0; i < WORLDS; i++)
        require(tick - last_served[i] <= longest, "in tick %d, world %d has waited since tick %d",
                tick, i, last_served[i]);
}

static void worlds_take_turns_and_end_in_time(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, WORLDS, 1, 0);
    int last_served[WORLDS] = {0};
    for (int tick = 1; tick <= 40; tick++) {
        overload(&all, 0, WORLDS, tick, last_served);
        assert_none_waits_longer(last_served, tick, 2 * WORLDS / TURNS_THAT_FIT);
    }
    for (int i = 0; i < WORLDS; i += 17) {
        world_settle(all.worlds[i]);
        world_check_light(all.worlds[i]);
    }
    fleet_close(&all);
}

static void groups_with_their_own_deadlines_each_take_turns(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, WORLDS, 1, 0);
    int last_served[WORLDS] = {0};
    for (int tick = 1; tick <= 25; tick++) {
        overload(&all, 0, WORLDS / 4, tick, last_served);
        overload(&all, WORLDS / 4, WORLDS, tick, last_served);
        assert_none_waits_longer(last_served, tick, 2 * WORLDS / TURNS_THAT_FIT);
    }
    fleet_close(&all);
}

static void a_deadline_that_has_always_passed_starves_nobody(void **state) {
    (void)state;
    enum { FEW = 12 };
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, FEW, 1, 0);
    int turns[FEW] = {0};
    for (uint64_t deadline = 1; deadline <= FEW; deadline++) {
        int served = 0;
        for (int i = 0; i < FEW; i++) {
            toggle_torch(all.worlds[i]);
            const bool worked = tick_until(all.worlds[i], deadline).units > 0;
            served += worked;
            turns[i] += worked;
        }
        assert_in_range(served, 1, 2);
    }
    for (int i = 0; i < FEW; i++)
        assert_true(turns[i] > 0);
    fleet_close(&all);
}

static void the_same_deadline_again_makes_progress(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, 3, 2, 0);
    for (int i = 0; i < all.count; i++)
        toggle_torches(all.worlds[i]);
    for (int i = 0; i < all.count; i++) {
        wick_tick_report report = tick_until(all.worlds[i], 1);
        assert_int_equal(report.units > 0, i == 0);
        while (report.pending > 0) {
            report = tick_until(all.worlds[i], 1);
            assert_true(report.units > 0);
        }
        world_poll_all(all.worlds[i]);
        world_check_light(all.worlds[i]);
    }
    fleet_close(&all);
}

static void two_busy_worlds_share_the_time_and_a_quiet_one_is_not_kept_waiting(void **state) {
    (void)state;
    fleet all = fleet_open((host_options){0});
    fleet_add(&all, 2, 7, 0);
    fleet_add(&all, 1, 1, 0);
    uint64_t spent[3] = {0};
    for (int tick = 0, waited = 0; tick < 12; tick++) {
        const uint64_t deadline = fleet_clock(NULL) + UINT64_C(2) * ALLOWED;
        for (int i = 0; i < all.count; i++) {
            toggle_torches(all.worlds[i]);
            const wick_tick_report report = tick_until(all.worlds[i], deadline);
            spent[i] += report.nanoseconds;
            if (i == 2)
                waited = report.units == 0 ? waited + 1 : 0;
        }
        assert_in_range(waited, 0, 2);
    }
    assert_in_range(spent[1], spent[0] / 2, spent[0] * 2);
    assert_true(spent[0] + spent[1] > UINT64_C(12) * 2 * ALLOWED * 3 / 4);
    fleet_close(&all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_take_turns_and_end_in_time),
        cmocka_unit_test(groups_with_their_own_deadlines_each_take_turns),
        cmocka_unit_test(a_deadline_that_has_always_passed_starves_nobody),
        cmocka_unit_test(the_same_deadline_again_makes_progress),
        cmocka_unit_test(two_busy_worlds_share_the_time_and_a_quiet_one_is_not_kept_waiting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
