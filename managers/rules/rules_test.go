package rules_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/fsmaudit/fsmaudit/managers/rules"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A write is retried until it is stored, with no code for "retry".
func Example() {
	type write struct {
		sent             int
		inFlight, stored bool
	}
	var pool rules.Pool
	send := rules.Rule[*write]{
		Name: "send",
		When: func(w *write) bool { return !w.inFlight },
		Then: func(w *write) {
			w.sent++
			w.inFlight = true
			go func(succeeds bool) {
				pool.Post(func() { w.inFlight, w.stored = false, succeeds })
			}(w.sent == 3)
		},
	}
	state := &write{}
	task, err := rules.NewTask("write", state, func(w *write) bool { return w.stored }, []rules.Rule[*write]{send})
	if err != nil {
		panic(err)
	}
	pool.Activate(task)
	err = pool.Run(context.Background())
	fmt.Println(state.sent, err)
	// Output: 3 <nil>
}

func counter(t *testing.T, name string, value *int, extra ...rules.Rule[*int]) *rules.Task {
	task, err := rules.NewTask(name, value, func(n *int) bool { return *n == 0 }, append(extra,
		rules.Rule[*int]{Name: "halve", When: func(n *int) bool { return *n > 0 && *n%2 == 0 }, Then: func(n *int) { *n /= 2 }},
		rules.Rule[*int]{Name: "lower", When: func(n *int) bool { return *n > 0 }, Then: func(n *int) { *n-- }},
	))
	if err != nil {
		t.Fatal(err)
	}
	return task
}

func TestFirstMatchFiresInTurn(t *testing.T) {
	var fired []string
	pool := rules.Pool{OnFire: func(task, rule string) { fired = append(fired, task+" "+rule) }}
	a, b := 2, 1
	first := counter(t, "a", &a)
	pool.Activate(first)
	pool.Activate(counter(t, "b", &b))
	pool.Activate(first)
	err := pool.Run(t.Context())
	if got := strings.Join(fired, ", "); err != nil || got != "a halve, b lower, a lower" || pool.Active() != 0 {
		t.Fatalf("got %s, %v", got, err)
	}

	a, b = 1, 1
	pool.Post(func() { pool.Activate(first) })
	if err := pool.Run(t.Context()); err != nil || a != 0 || b != 1 {
		t.Errorf("a = %d and b = %d, %v; want only the reactivated task to move", a, b, err)
	}
}

func TestRunSleepsUntilAnEventOrTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool rules.Pool
		stuck := -1
		pool.Activate(counter(t, "stuck", &stuck))
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := pool.Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		time.AfterFunc(time.Hour, func() { pool.Post(func() { stuck = 4 }) })
		if err := pool.Run(t.Context()); err != nil || stuck != 0 {
			t.Errorf("got %d, %v", stuck, err)
		}
	})
}

func TestErrors(t *testing.T) {
	always := func(*int) bool { return true }
	_, noGoal := rules.NewTask[*int]("t", nil, nil, nil)
	_, noAction := rules.NewTask("t", nil, always, []rules.Rule[*int]{{Name: "r", When: always}})
	var panicking, posted rules.Pool
	panicking.Activate(counter(t, "t", new(1), rules.Rule[*int]{When: always, Then: func(*int) { panic("boom") }}))
	posted.Post(func() { panic("bang") })
	for want, err := range map[string]error{
		"has no goal":           noGoal,
		`rule 1 ("r") needs`:    noAction,
		`task "t": panic: boom`: panicking.Run(t.Context()),
		"an event: panic: bang": posted.Run(t.Context()),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
