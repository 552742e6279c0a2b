package shuffle_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fsmaudit/fsmaudit/managers"
	"github.com/fsmaudit/fsmaudit/managers/managertest"
	"github.com/fsmaudit/fsmaudit/managers/shuffle"
)

const mebibyte = 1 << 20

func Example() {
	ctx := managertest.NewContext(managertest.Vertex{Tasks: 4, Sources: []managertest.Source{{Name: "map", Tasks: 4}}})
	manager := shuffle.New(ctx)
	err := errors.Join(manager.Initialize(), manager.OnVertexStateUpdated("map", managers.Configured), ctx.Start(manager))
	for index := range 3 {
		err = errors.Join(err, manager.OnSourceTaskCompleted(managers.TaskID{Vertex: "map", Index: index}))
		fmt.Println(index+1, "of 4 maps:", ctx.Scheduled(), err)
	}
	// Output:
	// 1 of 4 maps: [] <nil>
	// 2 of 4 maps: [0 1] <nil>
	// 3 of 4 maps: [0 1 2 3] <nil>
}

// A fixture has started, with scatter-gather sources A and maybe B, both
// configured, and a broadcast source C, which is not.
type fixture struct {
	t       *testing.T
	ctx     *managertest.Context
	manager *shuffle.Manager
	done    map[string]int
}

func started(t *testing.T, tasks int, payload string, sourceTasks ...int) *fixture {
	sources := []managertest.Source{{Name: "C", Tasks: 2, Movement: managers.Broadcast}}
	for i, count := range sourceTasks {
		sources = append(sources, managertest.Source{Name: "AB"[i : i+1], Tasks: count})
	}
	ctx := managertest.NewContext(managertest.Vertex{Name: "v", Tasks: tasks, Payload: payload, Sources: sources})
	f := &fixture{t, ctx, shuffle.New(ctx), map[string]int{}}
	f.must(f.manager.Initialize()).must(ctx.Start(f.manager))
	for _, source := range sources[1:] {
		f.must(f.manager.OnVertexStateUpdated(source.Name, managers.Configured))
	}
	return f.scheduled(0)
}

func (f *fixture) must(err error) *fixture {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
	return f
}

func (f *fixture) configureLast() *fixture {
	return f.must(f.manager.OnVertexStateUpdated("C", managers.Configured))
}

func (f *fixture) complete(vertex string, index int) *fixture {
	return f.must(f.manager.OnSourceTaskCompleted(managers.TaskID{Vertex: vertex, Index: index}))
}

// reach brings the sources to so many distinct completions.
func (f *fixture) reach(counts ...int) *fixture {
	for i, count := range counts {
		for name := "AB"[i : i+1]; f.done[name] < count; f.done[name]++ {
			f.complete(name, f.done[name])
		}
	}
	return f
}

func (f *fixture) report(vertex string, index int, bytes int64, partitions ...int64) *fixture {
	output := &managers.OutputSize{Bytes: bytes, PartitionBytes: partitions}
	return f.must(f.manager.OnEvent(managers.Event{Producer: managers.TaskID{Vertex: vertex, Index: index}, Output: output}))
}

func (f *fixture) scheduled(want int) *fixture {
	f.t.Helper()
	if got := f.ctx.Scheduled(); len(got) != want {
		f.t.Fatalf("after %v, scheduled %v, want %d tasks", f.done, got, want)
	}
	return f
}

func (f *fixture) order(want string) {
	f.t.Helper()
	if got := fmt.Sprint(f.ctx.Scheduled()); got != want {
		f.t.Fatalf("scheduled %s, want %s", got, want)
	}
}

func (f *fixture) undecided() *fixture {
	f.t.Helper()
	if f.ctx.Configured() {
		f.t.Fatalf("after %v, the task count is already final", f.done)
	}
	return f.scheduled(0)
}

func (f *fixture) decided(tasks int) *fixture {
	f.t.Helper()
	if got := f.ctx.TaskCount("v"); got != tasks || !f.ctx.Configured() {
		f.t.Fatalf("%d tasks, final: %t; want %d, final", got, f.ctx.Configured(), tasks)
	}
	return f
}

// The first seven vectors of Tez's tests.
func TestTezSlowStart(t *testing.T) {
	for _, auto := range []string{"autoParallelism=false;", "autoParallelism=true;"} {
		vector := func(number, tasks int, fractions string, sourceTasks int, run func(*fixture)) {
			t.Run(fmt.Sprint(auto, number), func(t *testing.T) {
				run(started(t, tasks, auto+fractions, sourceTasks, sourceTasks).configureLast())
			})
		}
		vector(1, 3, "minFraction=.25;maxFraction=.75", 4, func(f *fixture) {
			f.reach(1, 1).scheduled(0).complete("A", 0).complete("B", 0).scheduled(0).reach(2, 2).scheduled(2).reach(3, 3).scheduled(3)
		})
		vector(2, 3, "minFraction=.25;maxFraction=1", 4, func(f *fixture) {
			f.reach(2, 2).scheduled(1).reach(3, 3).scheduled(2).reach(4, 4).scheduled(3)
		})
		vector(3, 1, "minFraction=.25;maxFraction=.75", 4, func(f *fixture) { f.reach(1, 1).scheduled(0).reach(2, 2).scheduled(1) })
		vector(4, 3, "minFraction=.8", 20, func(f *fixture) {
			f.reach(15, 15).scheduled(0).reach(16, 15).scheduled(0).reach(16, 16).scheduled(3)
		})
		vector(5, 3, "minFraction=0;maxFraction=0", 2, func(f *fixture) { f.scheduled(3) })
		vector(6, 3, "minFraction=.25;maxFraction=.25", 2, func(f *fixture) {
			f.complete("C", 0).scheduled(0).reach(0, 1).scheduled(0).reach(1, 1).scheduled(3)
		})
		vector(7, 3, "minFraction=1;maxFraction=1", 2, func(f *fixture) { f.reach(2, 1).scheduled(0).reach(2, 2).scheduled(3) })
	}
}

func auto(minFraction, maxFraction float32) string {
	return fmt.Sprintf("autoParallelism=true;minFraction=%v;maxFraction=%v;", minFraction, maxFraction)
}

// The other five vectors of Tez's tests.
func TestTezAutoParallelism(t *testing.T) {
	t.Run("8", func(t *testing.T) {
		started(t, 4, auto(.1, .1), 0, 0).undecided().configureLast().decided(1).scheduled(1)
	})
	t.Run("9", func(t *testing.T) {
		f := started(t, 4, auto(.5, .5), 2, 2).configureLast()
		f.report("A", 0, 50*mebibyte).reach(1, 0).undecided().report("B", 0, 50*mebibyte).reach(1, 1).decided(2).order("[0 1]")
	})
	t.Run("10", func(t *testing.T) {
		f := started(t, 40, auto(0, .2), 20, 20).configureLast()
		for index := range 8 {
			f.report("A", index, 10*mebibyte)
		}
		f.reach(8, 3).undecided().reach(8, 4).decided(2)
	})
	t.Run("11", func(t *testing.T) {
		f := started(t, 4, auto(.1, .1)+"desiredTaskInput=1000", 2, 2)
		f.report("A", 0, 5000).reach(1, 1).undecided().configureLast().decided(4).scheduled(4)
	})
	for _, coarse := range []string{"coarseSizes=false", "coarseSizes=true"} {
		t.Run("12 "+coarse, func(t *testing.T) {
			f := started(t, 3, auto(.001, .001)+"desiredTaskInput=1000;"+coarse, 3)
			f.reach(1).report("A", 0, 1e8+5e9, 1e8, 0, 5e9).undecided().configureLast().order("[2 0 1]")
		})
	}
}

func TestSlowStartIsInFloat32(t *testing.T) {
	started(t, 10, "", 5).configureLast().reach(2).scheduled(3).reach(3).scheduled(8)
	started(t, 6, "", 6).configureLast().reach(2).scheduled(2)
}

func TestMerging(t *testing.T) {
	merge := func(tasks int, settings string) *fixture {
		return started(t, tasks, auto(1, 1)+"desiredTaskInput=100;"+settings, 2).configureLast()
	}
	merge(10, "").report("A", 0, 150).reach(2).decided(4) // three wanted, of three partitions each
	merge(10, "").report("A", 0, 300).reach(2).decided(10)
	merge(10, "").report("A", 0, 50).report("A", 0, 5000).reach(2).decided(1)
	merge(10, "").report("A", 0, 50).report("C", 0, 5000).reach(2).decided(1)
	merge(10, "minParallelism=5").report("A", 0, 1).reach(2).decided(5)
	merge(10, "").report("A", 0, math.MaxInt64, math.MaxInt64).report("A", 1, math.MaxInt64, math.MaxInt64).reach(2).decided(10)
	merge(0, "").report("A", 0, 1).reach(2).decided(0)
	merge(4, "").report("A", 0, 100, 40, 0, 30, 30).reach(2).decided(2).order("[1 0]")
}

func TestCoarseSizesTie(t *testing.T) {
	f := started(t, 4, "coarseSizes=true", 1).configureLast()
	f.report("A", 0, 0, 0, 1, 9*mebibyte, 9*mebibyte+1).reach(1).order("[3 1 2 0]")
}

func TestNewsBeforeTheStartCounts(t *testing.T) {
	ctx := managertest.NewContext(managertest.Vertex{Name: "v", Tasks: 4, Payload: auto(1, 1), Sources: []managertest.Source{{Name: "A", Tasks: 1}}})
	f := &fixture{t: t, ctx: ctx, manager: shuffle.New(ctx)}
	f.must(f.manager.Initialize()).report("A", 0, 1).must(f.manager.OnVertexStateUpdated("A", managers.Configured)).undecided()
	f.must(ctx.Start(f.manager, managers.TaskID{Vertex: "A"})).decided(1).scheduled(1)
}

func TestErrors(t *testing.T) {
	startWith := func(payload string) error {
		ctx := managertest.NewContext(managertest.Vertex{Payload: payload})
		manager := shuffle.New(ctx)
		if err := manager.Initialize(); err != nil {
			return err
		}
		return ctx.Start(manager)
	}
	manager := started(t, 2, "", 2).complete("C", 2).manager
	reportOf := func(output managers.OutputSize) error {
		return manager.OnEvent(managers.Event{Producer: managers.TaskID{Vertex: "A"}, Output: &output})
	}
	for want, err := range map[string]error{
		`minFraction is "-0.1"`:   startWith("minFraction=-0.1"),
		`minFraction is "NaN"`:    startWith("minFraction=NaN"),
		`maxFraction is "1.1"`:    startWith("maxFraction=1.1"),
		"0.1 is below":            startWith("maxFraction=0.1"),
		`desiredTaskInput is "0"`: startWith("desiredTaskInput=0"),
		`minParallelism is "0"`:   startWith("minParallelism=0"),
		`unknown setting "min"`:   startWith("min=0"),
		"no scatter-gather":       startWith(""),
		"configured twice":        manager.OnVertexStateUpdated("A", managers.Configured),
		"A[2]: out of range":      manager.OnSourceTaskCompleted(managers.TaskID{Vertex: "A", Index: 2}),
		"C[2]: out of range":      manager.OnVertexStateUpdated("C", managers.Configured),
		`"Z" is not a source`:     manager.OnSourceTaskCompleted(managers.TaskID{Vertex: "Z"}),
		"negative size":           reportOf(managers.OutputSize{Bytes: -1}),
		"reports 3 partitions":    reportOf(managers.OutputSize{PartitionBytes: []int64{1, 2, 3}}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSeeded(t *testing.T) {
	managertest.Check(t, managers.FactoryOf(shuffle.New), managertest.Options{
		Adjust: func(random *rand.Rand, vertex *managertest.Vertex) {
			vertex.Sources = append(vertex.Sources, managertest.Source{Name: "map", Tasks: random.IntN(6)})
			vertex.Payload = fmt.Sprintf("minFraction=0.25;maxFraction=%v;autoParallelism=%t;desiredTaskInput=%d",
				0.25*float32(1+random.IntN(4)), random.IntN(2) == 0, 1<<random.IntN(30))
		},
		Invariant: func(s managertest.State) error {
			if s.Context.TaskCount(s.Vertex.Name) > s.Vertex.Tasks {
				return errors.New("the vertex has grown")
			}
			for _, source := range s.Vertex.Sources {
				behind := source.Movement == managers.ScatterGather && 4*s.SourcesDone[source.Name] < source.Tasks
				if behind && len(s.Context.Scheduled()) > 0 {
					return fmt.Errorf("tasks run before source %q has reached minFraction", source.Name)
				}
			}
			return nil
		},
	})
}
