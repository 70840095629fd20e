editor_dep = declare_dependency(
  link_with: static_library('editor', 'editor.c', 'sheet.c', 'writable.c', dependencies: support_dep),
  dependencies: [support_dep, xxhash_dep])

foreach name : ['buffers', 'faults', 'flushing', 'random', 'saved']
  test('edit ' + name, executable(name + '_test', name + '_test.c', dependencies: editor_dep),
    env: test_env, depends: wick_module, suite: 'edit', timeout: 120)
endforeach

if not with_host
  subdir_done()
endif

foreach name : ['commands', 'schematics']
  test('edit ' + name, executable(name + '_test', name + '_test.c', dependencies: run_host_dep),
    env: test_env + {'WICK_BENCH': wick_bench.full_path()}, depends: test_depends + [wick_bench],
    suite: 'edit', timeout: 120)
endforeach
