package logged

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"sync/atomic"

	"batch"
)

type summary struct{ Passed, Failed, Processed, CleanupFailed int }

type step struct {
	id           int
	allowFailure bool
	phase        batch.Phase
}

func onlyLogs(host batch.Host, ids []int) (delivered []int, numSuccessful int64) {
	for _, id := range ids {
		go func() {
			if err := host.Run(id); err != nil {
				fmt.Fprintln(os.Stderr, err)
			}
			atomic.AddInt64(&numSuccessful, 1) // want `a success is recorded \(numSuccessful\) even when err is not nil`
		}()
	}
	return
}

func overwritesStatus(host batch.Host, s *step) {
	err := host.Run(s.id)
	if err != nil {
		err = fmt.Errorf("step %d: %w", s.id, err)
		s.phase = batch.PhaseFailed
	}
	s.phase = batch.PhaseSucceeded // want `a success is recorded \(batch.PhaseSucceeded\) even when err is not nil`
}

func secondStep(host batch.Host, ids []int) (s summary) {
	for _, id := range ids {
		if err := host.Run(id); err != nil {
			s.Failed++
			continue
		}
		if err := host.Run(-id); err != nil {
			s.Failed++
		}
		s.Passed++ // want `a success is recorded \(Passed\)`
	}
	return s
}

func breaksOnlyTheSelect(results chan batch.Result, s *summary) {
	for {
		select {
		case r := <-results:
			if r.Err != nil {
				log.Print(r.Err)
				break
			}
		}
		s.Processed++
	}
}

func received(errs chan error, n int, s *summary) {
	for range n {
		err := <-errs
		if err != nil && !errors.Is(err, io.EOF) {
			log.Print(err)
		}
		s.Passed++ // want `a success is recorded \(Passed\) even when err is not nil`
	}
}

func tolerates(host batch.Host, ids []int) (s summary) {
	for _, id := range ids {
		if err := host.Run(id); err != nil && !errors.Is(err, os.ErrExist) {
			s.Failed++
			continue
		}
		s.Passed++
	}
	return s
}

func toleratesNested(host batch.Host, id int, s *summary) error {
	if err := host.Run(id); err != nil {
		if !os.IsNotExist(err) {
			return err
		}
		log.Print("already gone")
	}
	s.Passed++
	return nil
}

func toleratesBySwitch(err error, s *summary) {
	switch {
	case err == nil, err == io.EOF, errors.Is(err, os.ErrClosed):
		s.Passed++
	default:
		s.Failed++
	}
}

func countsOnlyOutages(err error, s *summary) {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		s.Failed++
	} else {
		s.Passed++
	}
}

func bySetting(host batch.Host, st step, s *summary) {
	if err := host.Run(st.id); err != nil && !st.allowFailure {
		return
	}
	s.Passed++
}

func sideStep(host batch.Host, ids []int) (s summary) {
	for _, id := range ids {
		if err := host.Run(id); err != nil {
			continue
		}
		if err := host.Cleanup(id); err != nil {
			s.CleanupFailed++
		}
		s.Passed++
	}
	return s
}

func secondAttempt(host batch.Host, id int, s *summary) {
	if err := host.Run(id); err != nil {
		s.Failed++
		if err := host.Run(id); err != nil {
			return
		}
	}
	s.Passed++
}

func retryLoop(host batch.Host, id int, s *summary) {
	var err error
	for range 3 {
		if err = host.Run(id); err == nil {
			break
		}
		log.Print(err)
	}
	if err != nil {
		return
	}
	s.Passed++
}

func byFlag(host batch.Host, ids []int, s *summary) {
	clean := true
	for _, id := range ids {
		if err := host.Run(id); err != nil {
			clean = false
		}
	}
	if clean {
		s.Passed++
	}
}

func byList(host batch.Host, ids []int, s *summary) {
	var problems []error
	for _, id := range ids {
		if err := host.Run(id); err != nil {
			problems = append(problems, err)
		}
	}
	if len(problems) == 0 {
		s.Passed++
	}
}

func allWork(host batch.Host, ids []int) (s summary) {
	for _, id := range ids {
		if err := host.Run(id); err != nil {
			s.Failed++
		}
		s.Processed++
	}
	return s
}

func exits(host batch.Host, id int, s *summary) {
	if err := host.Run(id); err != nil {
		log.Fatal(err)
	}
	s.Passed++
}

func comparedAtOnce(host batch.Host, ids []int) (s summary) {
	for _, id := range ids {
		if host.Run(id) != nil {
			s.Failed++
		}
		s.Passed++ // want `even when the error of Run is not nil`
	}
	return s
}

func picksFromPartialWork(host batch.Host, outputs []*step) (successful []*step) {
	if err := host.Run(0); err != nil {
		log.Print(err)
	}
	for _, output := range outputs {
		if output != nil {
			successful = append(successful, output)
		}
	}
	return successful
}

func possiblySucceeded(err error) bool {
	switch err.(type) {
	case *os.PathError:
		return false
	}
	return true
}
