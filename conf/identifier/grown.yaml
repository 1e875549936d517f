# Components are grown on the people themselves.
defaults: [default, _self_]
components: null
