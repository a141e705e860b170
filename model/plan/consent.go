package plan

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
)

// Work is what a Review stands for: one plan, or a batch. Only a Consent gives it out.
type Work struct {
	Plan  *Plan
	Batch *Batch

	ready bool
	taken atomic.Bool
}

// Consent is the operator's agreement to one Review. It is good for one run.
type Consent struct{ work *Work }

var errNotReady = errors.New("there is nothing here that could be sent")

// Confirm takes what the operator typed, which is nothing when the Review asks for nothing.
func (r *Review) Confirm(typed string) (Consent, error) {
	if r.Confirmation != "" && strings.TrimSpace(typed) != r.Confirmation {
		return Consent{}, fmt.Errorf("type %s exactly to go on", r.Confirmation)
	}
	return r.ConfirmWithoutTyping()
}

// ConfirmWithoutTyping is for --yes. It overrides no refusal.
func (r *Review) ConfirmWithoutTyping() (Consent, error) {
	if r.work == nil || !r.work.ready {
		return Consent{}, errNotReady
	}
	return Consent{r.work}, nil
}

// Take returns the work that was agreed to, once.
func (c Consent) Take() (*Work, error) {
	if c.work == nil {
		return nil, errors.New("the change was not confirmed")
	}
	wasTaken := c.work.taken.Swap(true)
	if wasTaken {
		return nil, errors.New("this confirmation has been used; review the change again")
	}
	return c.work, nil
}
