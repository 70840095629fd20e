// The CPUs that the default number of workers starts from, on Linux.

#include <ftw.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/platform.h"
#include "base/platform/cgroup.h"
#include "support/check.h"

static void affinity_limits_the_count(void **state) {
    (void)state;
    cpu_set_t before, one;
    assert_int_equal(sched_getaffinity(0, sizeof before, &before), 0);
    const uint32_t quota = cgroup_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    const uint32_t allowed = CPU_COUNT(&before);
    assert_int_equal(cpu_count(), quota < allowed ? quota : allowed);
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(cpu_count(), 1);
    assert_int_equal(sched_setaffinity(0, sizeof before, &before), 0);
}

static void put(const char *path, const char *text) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char folder[200];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0700);
    }
    FILE *file = fopen(path, "w");
    require(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

static uint32_t quota_in(const char *mount, const char *membership) {
    put("membership", membership);
    return cgroup_cpu_quota("membership", mount);
}

static void version_2_takes_the_least_quota_on_the_way_up(void **state) {
    (void)state;
    put("two/pods/cpu.max", "250000 100000\n");
    put("two/pods/free/cpu.max", "max 100000\n");
    put("two/pods/large/cpu.max", "800000 100000\n");
    put("two/pods/a:b c/cpu.max", "5000 10000\n");
    assert_int_equal(quota_in("two", "0::/pods/free\n"), 3);
    assert_int_equal(quota_in("two", "0::/pods/large\n"), 3);
    assert_int_equal(quota_in("two", "0::/pods/a:b c\n"), 1);
    assert_int_equal(quota_in("two", "0::/\n"), UINT32_MAX);
    assert_int_equal(quota_in("two/pods/large", "0::/\n"), 8);
}

static void version_1_is_read_where_a_container_mounts_it(void **state) {
    (void)state;
    put("one/cpu/cpu.cfs_quota_us", "400000\n");
    put("one/cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(quota_in("one", "5:cpuset:/\n4:cpuacct,cpu:/docker/1f\n0::/\n"), 4);
    assert_int_equal(quota_in("one", "5:cpuset:/\n4:cpuacct:/\n"), UINT32_MAX);
    put("one/cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_in("one", "4:cpu,cpuacct:/\n"), UINT32_MAX);
}

static void what_cannot_be_read_is_no_quota(void **state) {
    (void)state;
    assert_int_equal(cgroup_cpu_quota("absent", "bad"), UINT32_MAX);
    const char *limits[] = {"", "5", "5 0", "x y", "9223372036854775807 1"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        put("bad/cpu.max", limits[i]);
        assert_int_equal(quota_in("bad", "\nnonsense\n1:cpu\n0::\n0::/"), UINT32_MAX);
    }
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

int main(void) {
    char scratch[] = "/tmp/wick-cgroup-XXXXXX";
    if (!mkdtemp(scratch) || chdir(scratch) != 0)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(affinity_limits_the_count),
        cmocka_unit_test(version_2_takes_the_least_quota_on_the_way_up),
        cmocka_unit_test(version_1_is_read_where_a_container_mounts_it),
        cmocka_unit_test(what_cannot_be_read_is_no_quota),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failed;
}
