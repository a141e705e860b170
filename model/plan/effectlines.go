package plan

import (
	"fmt"
	"slices"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/settings"
)

// Title names the write and its target.
func (p *Plan) Title() string {
	verb := "Apply to"
	switch {
	case p.Kind.IsOnNodes():
		return p.nodesTitle()
	case p.MovesPool():
		return "Migrate " + p.Pool.String() + " to " + p.Migration.To.Name
	case p.Kind == model.MigrateKind:
		verb = "Undo the migration of"
	case p.Verb != "":
		verb = describe.Verb(p.Verb) + " the rollout of"
	case p.Kind == model.CreateKind:
		verb = "Create"
	case p.Kind == model.DeleteKind:
		verb = "Delete"
	case p.Kind == model.AbandonKind:
		verb = "Abandon"
	case p.Kind == model.AdoptKind:
		verb = "Show again"
	case p.Undoes != "":
		verb = "Undo an edit of"
	}
	return verb + " " + p.Pool.String()
}

// AllocatableLines say what the plan does to each resource, per node and in the pool.
func (p *Plan) AllocatableLines() []string {
	var lines []string
	node := "node"
	reachesNodes := p.Kind == model.CreateKind || slices.ContainsFunc(p.Steps, func(step Step) bool {
		return step.Effect >= settings.KubeletRestart
	})
	if !reachesNodes {
		node = "new node"
	}
	for _, resource := range describe.Resources {
		before, after := resource.Of(p.Before), resource.Of(p.After)
		if before.Known == after.Known && before.Allocatable == after.Allocatable {
			continue
		}
		line := fmt.Sprintf("Allocatable %s per %s  ", resource.Title, node)
		if p.Kind != model.CreateKind {
			line += resource.Show(before, before.Allocatable) + " → "
		}
		line += resource.Show(after, after.Allocatable)
		if before.Known && after.Known {
			line += "  (" + signed(resource, after.Allocatable-before.Allocatable)
			if size := p.Pool.Size(); size.Known && p.SizeAfter.Known && reachesNodes {
				was, will := before.Allocatable*int64(size.N), after.Allocatable*int64(p.SizeAfter.N)
				line += fmt.Sprintf("; in the pool %s → %s, %s",
					resource.Show(before, was), resource.Show(after, will), signed(resource, will-was))
			}
			line += ")"
		}
		lines = append(lines, line)
	}
	return lines
}

func signed(resource describe.Resource, amount int64) string {
	if amount > 0 {
		return "+" + resource.Format(amount)
	}
	return resource.Format(amount)
}

func (p *Plan) hasNumberedSteps() bool {
	return len(p.Steps) > 1 && (p.Migration != nil || p.Kind.IsOnNodes())
}

// HasNumberedSteps reports whether each of Effects starts with its number and a space.
func (p PoolReview) HasNumberedSteps() bool { return p.plan.hasNumberedSteps() }

// Impacts say what each step does to the nodes, numbered when there are several.
func (p *Plan) Impacts() []string {
	var lines []string
	for i, step := range p.Steps {
		if len(p.Steps) == 1 {
			return []string{step.Impact}
		}
		line := fmt.Sprintf("Step %d, %s: %s", i+1, step.Title, step.Impact)
		if p.hasNumberedSteps() {
			line = fmt.Sprintf("%d. %s", i+1, step.Impact) // their sentences start with the verb
		}
		lines = append(lines, line)
	}
	return lines
}
