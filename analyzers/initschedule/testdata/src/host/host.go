// Package host stands for a framework in another package.
package host

type Context interface {
	Launch(id int)
	ScheduleTasks(ids []int) error
	Submit(job func())
	ScheduleEvery(seconds int, job func())
	OnIdle(func())
	HasStarted() bool
}

type Queue struct{ ids []int }

func (q *Queue) Enqueue(id int) { q.ids = append(q.ids, id) }
func (q *Queue) Dequeue() int   { return q.ids[0] }

type Runner interface {
	Dispatch(job interface{ Start() })
}

func Warm(ctx Context) { warm(ctx) }
func warm(ctx Context) { ctx.Launch(0) }

// Base is for managers to embed.
type Base struct {
	Ctx     Context
	started bool
}

func (b *Base) Start() { b.started = true }

func (b *Base) Release(id int) {
	if b.started {
		b.Ctx.Launch(id)
	}
}

func (b *Base) Force(id int) { b.Ctx.Launch(id) }
