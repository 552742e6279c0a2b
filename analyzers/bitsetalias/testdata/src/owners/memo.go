package owners

// Resolver keeps the answers that it has worked out. Its queries reach the tables through
// helpers, and in loops.
type Resolver struct {
	parents          map[string][]string
	public, resolved map[string]bool
	rooted           map[string]bool
}

func (r *Resolver) isPublic(name string) bool {
	public, known := r.public[name]
	if !known {
		public = name != "" && name[0] != '_'
		r.public[name] = public
	}
	return public
}

func (r *Resolver) CountPublic(names []string) int {
	count := 0
	for _, name := range names {
		if r.isPublic(name) {
			count++
		}
	}
	return count
}

func (r *Resolver) HasPublic(names []string) bool { return r.CountPublic(names) > 0 }

func (r *Resolver) IsRooted(name string) bool { return r.reaches(name, 8) }

func (r *Resolver) reaches(name string, depth int) bool {
	found, known := r.rooted[name]
	if !known && depth > 0 {
		for _, parent := range r.parents[name] {
			found = found || r.reaches(parent, depth-1)
		}
		r.rooted[name] = found
	}
	return found
}

func (r *Resolver) resolves(name string) bool {
	if answer, known := r.resolved[name]; known {
		return answer
	}
	if len(r.parents[name]) == 0 {
		r.resolved[name] = false
		return false
	}
	r.resolved[name] = true
	return true
}

func (r *Resolver) AllResolve(names []string) bool {
	for _, name := range names {
		if !r.resolves(name) {
			return false
		}
	}
	return true
}

func (l *Log) CountRepeats(rows []uint32) int {
	repeats := 0
	for _, row := range rows {
		if l.HasSeen(row) {
			repeats++
		}
	}
	return repeats
}
