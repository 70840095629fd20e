support_libraries = [wick_dep, cmocka_dep, threads_dep, xxhash_dep]
support_library = static_library('testsupport',
  'allocator.c', 'deferred_executor.c', 'faults.c', 'host.c', 'model.c', 'process.c',
  'reference.c',
  'registry.c', 'supplier.c', 'toy_blocks.c', 'views.c', 'world.c',
  include_directories: test_includes, dependencies: support_libraries)
support_dep = declare_dependency(link_with: support_library, include_directories: test_includes,
  dependencies: support_libraries)
