kind: builtin
