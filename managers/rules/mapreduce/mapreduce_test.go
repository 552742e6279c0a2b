package mapreduce_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/fsmaudit/fsmaudit/managers/internal/seeded"
	"github.com/fsmaudit/fsmaudit/managers/rules/mapreduce"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	job := mapreduce.WordCount("To be, or not", "to be.")
	result, err := mapreduce.Run(context.Background(), job, mapreduce.Cluster{
		Servers: 3,
		Overdue: 10 * time.Millisecond,
		Fault: func(attempt mapreduce.Attempt) mapreduce.Fault {
			switch {
			case attempt.Server == 0:
				return mapreduce.Fault{Crash: true}
			case attempt.Task == 1 && attempt.Number == 1:
				return mapreduce.Fault{Delay: time.Hour}
			}
			return mapreduce.Fault{}
		},
	})
	fmt.Println(result.Output, err)
	// Output: map[be:2 not:1 or:1 to:2] <nil>
}

// firstAttempts gives the first attempts of map 0 and reduce 0 a fault each, and all others a millisecond.
func firstAttempts(ofMap, ofReduce mapreduce.Fault) func(mapreduce.Attempt) mapreduce.Fault {
	return func(attempt mapreduce.Attempt) mapreduce.Fault {
		switch {
		case attempt.Task > 0 || attempt.Number > 1:
			return mapreduce.Fault{Delay: time.Millisecond}
		case attempt.Reduce:
			return ofReduce
		}
		return ofMap
	}
}

func TestFaults(t *testing.T) {
	var none mapreduce.Fault
	for name, test := range map[string]struct {
		ofMap, ofReduce mapreduce.Fault
		fired           []string
	}{
		"none":            {none, none, []string{"launch a map", "record map output", "launch a reduce", "send map locations", "finish a reduce"}},
		"a failed map":    {mapreduce.Fault{Fail: true}, none, []string{"drop a failed map attempt"}},
		"a failed reduce": {none, mapreduce.Fault{Fail: true}, []string{"reset a failed reduce"}},
		"a straggler":     {mapreduce.Fault{Delay: time.Hour}, none, []string{"mark a straggler", "preempt a reduce", "start a backup", "cancel rivals"}},
		"lost output":     {none, mapreduce.Fault{Delay: time.Minute, Crash: true}, []string{"clear lost output"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			job := mapreduce.WordCount("a b a", "Naïve b", "c")
			job.Reducers = 3
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
			defer cancel()
			result, err := mapreduce.Run(ctx, job, mapreduce.Cluster{Servers: 2, Fault: firstAttempts(test.ofMap, test.ofReduce)})
			if got := fmt.Sprint(result.Output); err != nil || got != "map[a:2 b:2 c:1 naïve:1]" {
				t.Errorf("%s: got %s, %v", name, got, err)
			}
			for _, rule := range test.fired {
				if result.Fired[rule] == 0 {
					t.Errorf("%s: %q is not among %v", name, rule, result.Fired)
				}
			}
		})
	}
}

func TestErrors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		run := func(job mapreduce.Job, cluster mapreduce.Cluster) error {
			_, err := mapreduce.Run(t.Context(), job, cluster)
			return err
		}
		good := mapreduce.WordCount("a")
		panicking, failing := good, good
		panicking.Map = func(string, func(string, string)) error { panic("boom") }
		failing.Reduce = func(string, []string) (string, error) { return "", errors.New("bang") }
		crash := func(mapreduce.Attempt) mapreduce.Fault { return mapreduce.Fault{Crash: true} }
		for want, err := range map[string]error{
			"needs a Map":                            run(mapreduce.Job{}, mapreduce.Cluster{}),
			"must not be negative":                   run(good, mapreduce.Cluster{Slots: -1}),
			"map task 0 failed 4 times: panic: boom": run(panicking, mapreduce.Cluster{}),
			"reduce task 0 failed 2 times: bang":     run(failing, mapreduce.Cluster{MaxFailures: 2}),
			"every server has died":                  run(good, mapreduce.Cluster{Fault: crash}),
		} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}

// randomFaults spares server 0 from crashes, and attempts after the third from all faults.
func randomFaults(seed uint64) func(mapreduce.Attempt) mapreduce.Fault {
	return func(attempt mapreduce.Attempt) mapreduce.Fault {
		stream := uint64(attempt.Task<<16 + attempt.Number<<1)
		if attempt.Reduce {
			stream++
		}
		random := seeded.Source(seed, stream)
		fault := mapreduce.Fault{Delay: time.Duration(random.Int64N(int64(time.Second)))}
		if attempt.Number <= 3 {
			fault.Fail, fault.Crash = random.IntN(5) == 0, random.IntN(8) == 0 && attempt.Server > 0
			if random.IntN(6) == 0 {
				fault.Delay *= 100
			}
		}
		return fault
	}
}

// Time is simulated, and synctest also fails a run that leaves a goroutine blocked.
func TestSeeded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		seeded.Each(t, 200, func(random *rand.Rand) error {
			texts, counts := make([]string, random.IntN(9)), map[string]int{}
			for i := range texts {
				for range random.IntN(12) {
					word := fmt.Sprint("w", random.IntN(15))
					texts[i] += word + " "
					counts[word]++
				}
			}
			job := mapreduce.WordCount(texts...)
			job.Reducers = 1 + random.IntN(5)
			cluster := mapreduce.Cluster{Servers: 1 + random.IntN(5), Slots: 1 + random.IntN(2), Fault: randomFaults(random.Uint64())}
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Hour)
			defer cancel()
			result, err := mapreduce.Run(ctx, job, cluster)
			if err != nil {
				return err
			}
			if !maps.EqualFunc(result.Output, counts, func(got string, want int) bool { return got == fmt.Sprint(want) }) {
				return fmt.Errorf("got %v, want %v", result.Output, counts)
			}
			if got := result.Fired["finish a reduce"]; got != job.Reducers {
				return fmt.Errorf("%d reduce tasks gave %d results", job.Reducers, got)
			}
			return nil
		})
	})
}

func TestSlotsBoundTheAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		busy, most := 0, 0
		job := mapreduce.WordCount(strings.Split("a b c d e f g h i j k l", " ")...)
		count := job.Map
		job.Map = func(split string, emit func(string, string)) error {
			change := func(by int) { mu.Lock(); defer mu.Unlock(); busy += by; most = max(most, busy) }
			change(1)
			defer change(-1)
			time.Sleep(time.Millisecond)
			return count(split, emit)
		}
		if _, err := mapreduce.Run(t.Context(), job, mapreduce.Cluster{Servers: 2, Slots: 2}); err != nil || most != 4 || busy != 0 {
			t.Errorf("at most %d maps ran, and %d still do: %v", most, busy, err)
		}
	})
}

func TestValuesComeInTheOrderOfTheSplits(t *testing.T) {
	letters := strings.Split("abcdefghijklmnopqrstuvwxyz", "")
	result, err := mapreduce.Run(t.Context(), mapreduce.Job{
		Splits: letters,
		Map:    func(split string, emit func(string, string)) error { emit("all", split); return nil },
		Reduce: func(_ string, values []string) (string, error) { return strings.Join(values, ""), nil },
	}, mapreduce.Cluster{})
	if got := result.Output["all"]; err != nil || got != strings.Join(letters, "") {
		t.Errorf("got %q, %v", got, err)
	}
}

func BenchmarkRun(b *testing.B) {
	for _, splits := range []int{500, 5000} {
		b.Run(fmt.Sprint(splits), func(b *testing.B) {
			job := mapreduce.WordCount(strings.Fields(strings.Repeat("word ", splits))...)
			for b.Loop() {
				if _, err := mapreduce.Run(b.Context(), job, mapreduce.Cluster{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
