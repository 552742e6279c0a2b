package shape

type X interface{ Launch(id int) }
type S struct {
	x     X
	local map[int]bool
}

func (s *S) Place(ids []int) {
	for _, id := range ids {
		if s.local[id] {
			s.x.Launch(id)

		}
		s.x.Launch(id) // want `id is scheduled twice on one path`
	}
}
