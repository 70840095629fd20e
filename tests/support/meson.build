support_library = static_library('testsupport',
  'late_executor.c', 'ledger.c', 'live_host.c', 'model.c', 'reference.c', 'rig.c', 'toy_blocks.c',
  'views.c',
  include_directories: test_includes, dependencies: [wick_dep, cmocka_dep, threads_dep])
support_dep = declare_dependency(link_with: support_library, include_directories: test_includes,
  dependencies: [wick_dep, cmocka_dep, threads_dep])
