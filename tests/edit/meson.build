edit_fixture = static_library('fixture', 'block_array.c', 'fixture.c', 'paint_reference.c',
  dependencies: support_dep)

foreach name : ['buffers', 'clipboard', 'dense', 'faults', 'flushing', 'load', 'paint', 'random',
                'reads', 'saved']
  test('edit ' + name,
    executable(name + '_test', name + '_test.c', link_with: edit_fixture, dependencies: support_dep),
    env: test_env, depends: wick_module, timeout: 120,
    suite: ['edit'] + (name in ['flushing', 'load', 'random', 'reads'] ? ['threaded'] : []))
endforeach

if not with_host
  subdir_done()
endif

test('edit commands', executable('commands_test', 'commands_test.c', dependencies: run_host_dep),
  env: test_env + {'WICK_BENCH': wick_bench.full_path()}, depends: test_depends + [wick_bench],
  suite: 'edit', timeout: 120)
