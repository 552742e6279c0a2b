package diagram

// An ordered is a map that keeps its keys in order of first use.
type ordered[K comparable, V any] struct {
	keys   []K
	values map[K][]V
}

func (o *ordered[K, V]) add(key K, values ...V) {
	if o.values == nil {
		o.values = map[K][]V{}
	}
	old, known := o.values[key]
	if !known {
		o.keys = append(o.keys, key)
	}
	o.values[key] = append(old, values...)
}

// distinct returns the keys of items, each once, in order.
func distinct[T any, K comparable](items []T, key func(T) K) []K {
	var keys ordered[K, T]
	for _, item := range items {
		keys.add(key(item))
	}
	return keys.keys
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
