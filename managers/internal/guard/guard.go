// Package guard runs the code of the library's users.
package guard

import (
	"fmt"
	"runtime/debug"
)

// A Panic is a panic that was turned into an error.
type Panic struct {
	Summary string
	Stack   []byte
	cause   error
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %s\n%s", p.Summary, p.Stack) }

func (p *Panic) Unwrap() error { return p.cause }

// Call returns the error of f, or a [*Panic].
func Call(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			cause, _ := value.(error)
			err = &Panic{Summary: fmt.Sprint(value), Stack: debug.Stack(), cause: cause}
		}
	}()
	return f()
}
