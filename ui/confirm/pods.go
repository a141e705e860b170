package confirm

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// podsMsg is the review anew, with its pods checked or with the reason why they could not be.
type podsMsg struct {
	id     screen.ID
	review *plan.Review
}

// allowedMsg says that the cloud may now issue a credential.
type allowedMsg struct{ id screen.ID }

func checkPods(ctx context.Context, id screen.ID, reviewer Reviewer, review *plan.Review) tea.Cmd {
	return func() tea.Msg { return podsMsg{id: id, review: reviewer.CheckPods(ctx, review)} }
}

// podsChecked fills the pods in. An Apply that was waiting for them goes ahead, unless they bring a danger.
func (d *Dialog) podsChecked(msg podsMsg) screen.Reply {
	if msg.id != d.awaited {
		return screen.Reply{}
	}
	d.heldBack = msg.review
	if d.stage != reviewing {
		return screen.Reply{}
	}
	earlier, wasQueued := d.review, d.applyQueued
	d.review = msg.review
	d.applyQueued = false
	switch {
	case !slices.Equal(earlier.Dangers, d.review.Dangers):
		d.askAgain(earlier)
		if wasQueued {
			return screen.Say(text.Warn, "Nothing was sent: the pods are in danger. Read the plan again.")
		}
	case wasQueued:
		return d.choose()
	}
	return screen.Reply{}
}

// askAgain takes back any consent that was ready for the earlier review. A name that is half typed stays.
func (d *Dialog) askAgain(earlier *plan.Review) {
	if strings.TrimSpace(d.name.Value()) == earlier.Confirmation {
		d.name = widget.NewInput("")
	}
	d.focus = onName
}

// lockedOut lists the pools whose pods a temporary credential could get checked.
func (d *Dialog) lockedOut() []*model.Pool {
	var pools []*model.Pool
	for _, planned := range d.review.Pools {
		if planned.Pods.CanIssue {
			pools = append(pools, planned.Pool)
		}
	}
	return pools
}

func (d *Dialog) allowCredentials() screen.Reply {
	pools, reviewer := d.lockedOut(), d.reviewer
	if len(pools) == 0 {
		return screen.Reply{}
	}
	d.begin(replanning)
	id := d.awaited
	return screen.Run(func() tea.Msg {
		for _, pool := range pools {
			reviewer.AllowTemporaryCredential(pool)
		}
		return allowedMsg{id}
	})
}

// podLines put the workloads' names and outcomes in columns, and wrap each reason beside them.
func podLines(pods plan.Pods, width int) []text.Line {
	all := pods.Lines()
	nameWidth, outcomeWidth := 0, 0
	for _, line := range all {
		nameWidth = max(nameWidth, min(text.Width(line.Name)+2, width/3))
		outcomeWidth = max(outcomeWidth, text.Width(line.Outcome)+2)
	}
	var lines []text.Line
	for _, line := range all {
		sign, role := podLook(line.Level)
		start := text.Of(role, sign)
		if line.Name == "" {
			lines = append(lines, text.Wrap(start, role, line.Reason, width)...)
			continue
		}
		name := text.Of(text.Strong, line.Name)
		if name.Width() >= nameWidth {
			lines = append(lines, text.Wrap(start, text.Strong, line.Name, width)...)
			start, name = text.Space(start.Width()), nil
		}
		start = start.Join(name.Fit(nameWidth), text.Of(role, line.Outcome).Fit(outcomeWidth))
		lines = append(lines, text.Wrap(start, text.Plain, line.Reason, width)...)
	}
	return lines
}

func podLook(level plan.PodLevel) (sign string, role text.Role) {
	switch level {
	case plan.PodsDanger:
		return "✖ ", text.Bad
	case plan.PodsWarning:
		return "▲ ", text.Warn
	case plan.PodsFine:
		return "● ", text.Good
	case plan.PodsUnchecked:
		return "? ", text.Warn
	}
	return "", text.Strong
}
