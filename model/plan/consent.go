package plan

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"pooldeck/model/words"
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

// Terms are all that consent to the Review accepts: each step with its values, each danger and each harm to pods.
func (r *Review) Terms() []string {
	var terms []string
	if r.Steering != nil {
		terms = append(terms, "batch "+r.Steering.Status.ID)
	}
	for _, pool := range r.Pools {
		planned := pool.plan
		add := func(term string) {
			terms = append(terms, fmt.Sprintf("%s (%s): %s", planned.Pool, planned.Pool.Key, term))
		}
		for _, step := range planned.Steps {
			add(step.Title + ", " + step.Effect.String())
		}
		for _, diff := range planned.Diff {
			add(fmt.Sprintf("%s from %s to %s", diff.Key, diff.Old, diff.New))
		}
		for _, danger := range planned.Dangers {
			add("the danger " + string(danger.Rule))
		}
		for _, harm := range planned.Pods.harms() {
			add(harm)
		}
		if planned.DisturbsPods() && !planned.Pods.Checked {
			add("its pods cannot be checked")
		}
	}
	return terms
}

// ConfirmOnTerms carries consent over from the same Review in another process. It fails if this one asks for more.
func (r *Review) ConfirmOnTerms(accepted []string) (Consent, error) {
	const mostNamed = 3
	if added := beyond(r.Terms(), accepted); len(added) > 0 {
		return Consent{}, fmt.Errorf("the plan changed since it was shown, and now has %s; look again",
			words.FirstFew(added, mostNamed))
	}
	return r.ConfirmWithoutTyping()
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
