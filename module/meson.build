wick_module = shared_module('wick', 'entry/entry.c', dependencies: wick_dep,
  gnu_symbol_visibility: 'hidden')
