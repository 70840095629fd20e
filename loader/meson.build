loader_libraries = both_libraries('wick-loader', 'linked_loader.c',
  dependencies: wick_dep, vs_module_defs: 'exports.def', pic: true, install: true)
loader_shared = loader_libraries.get_shared_lib()
loader_builds = [loader_shared, loader_libraries.get_static_lib()]
loader_dep = declare_dependency(link_with: loader_shared, dependencies: abi_dep)
