test('limits of the module',
  executable('module_limits_test', 'module_test.c', dependencies: support_dep),
  env: test_env, depends: wick_module, suite: 'limits', timeout: 120)

foreach name, title : {'handles': 'limit of handles', 'map': 'large maps'}
  test(title,
    executable(name + '_limit_test', name + '_test.c', include_directories: module_includes,
      objects: wick_module.extract_all_objects(recursive: false), link_with: module_kernels,
      dependencies: [cmocka_dep, module_libraries]),
    suite: 'limits')
endforeach

test('page of limits', find_program('page_test.py'), env: test_env, suite: 'limits')
