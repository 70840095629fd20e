foreach name : ['command', 'falco', 'harness', 'queue', 'terrain']
  test('bench ' + name,
    executable(name + '_test', name + '_test.c', dependencies: [bench_dep, run_host_dep]),
    env: test_env + {'WICK_BENCH': wick_bench.full_path()}, depends: test_depends + [wick_bench],
    suite: 'bench')
endforeach

test('bench with workers', wick_bench, args: ['--check', 'swap', 'workers', 'ticking-thread'],
  env: test_env, depends: wick_module, suite: ['bench', 'threaded'])

# The module races itself, so that the tests need no other build of it.
foreach name, cases : {'loads': ['view', 'join', 'live-torch', 'get-level', '--row', 'town'],
                       'sweeps': ['sweep-cells', 'sweep-lights', '--row', 'terrain-cr']}
  test('bench races of ' + name, wick_bench,
    args: cases + ['--check', '--baseline-module', wick_module], env: test_env, suite: 'bench')
endforeach

# The soak fails unless its memory is level, and its memory and work are in proportion to its size.
foreach name : ['arenas', 'soak']
  test('bench ' + name, wick_bench, args: ['--check', name],
    env: test_env, depends: wick_module, suite: ['bench', 'threaded'], timeout: 300)
endforeach

test('dev script', find_program('dev_test.sh'), env: test_env, suite: ['bench', 'once'])

sanitizer_canary = executable('sanitizer_canary', 'sanitizer_canary.c', dependencies: threads_dep)
foreach sanitizer, fault : {'address': 'overrun', 'undefined': 'overflow', 'thread': 'race'}
  if get_option('b_sanitize').contains(sanitizer)
    test('sanitizer catches ' + fault, sanitizer_canary, args: fault, should_fail: true,
      suite: 'threaded')
  endif
endforeach
