package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/pretty"

	"pooldeck/model"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
)

// ShowRequest is a step's exact request, without its secrets.
func (p *Plan) ShowRequest(step Step) string {
	request := step.Request
	if request.Method == "" {
		return "(no request)"
	}
	text := request.Method + " " + request.Path
	if len(request.Query) > 0 {
		text += "?" + request.Query.Encode()
	}
	if request.Body != "" {
		text += "\n" + strings.TrimSpace(string(pretty.Pretty([]byte(p.Pool.Schema.Redact(request.Body)))))
	}
	return text
}

// Command is the pooldeck command that makes the same plan, or "" when there is none.
func (p *Plan) Command() string {
	args := []string{"pooldeck"}
	switch {
	case p.Undoes != "":
		args = append(args, "undo", p.Undoes)
	case p.MovesPool():
		args = append(args, p.migrateArgs()...)
	case p.Kind.IsOnNodes():
		args = append(args, "node", string(p.Kind))
		for _, node := range p.NodeNames {
			args = append(args, p.Pool.String()+"/"+node)
		}
	case p.Verb != "":
		args = append(args, "rollout", string(p.Verb), p.Pool.String())
	case p.Kind == model.DeleteKind || p.Kind == model.AbandonKind:
		args = append(args, "delete", p.Pool.String())
	case p.Kind == model.EditKind:
		args = append(args, "set", p.Pool.String())
		var earlier []settings.Edit // two steps can rest on one edit
		for _, step := range p.Steps {
			for _, edit := range step.Edits {
				if !slices.Contains(earlier, edit) {
					args = append(args, edit.Args()...)
				}
			}
			earlier = append(earlier, step.Edits...)
		}
		if p.Change.Parallelism > 0 && p.MostParallel > 0 {
			args = append(args, "--max-parallelism", strconv.Itoa(p.Change.Parallelism))
		}
		if p.Change.NewNodesOnly {
			args = append(args, "--new-nodes-only")
		}
	default:
		return ""
	}
	return safetext.ShellCommand(args...)
}

// VendorCommand is the vendor CLI's equivalent of every step, or "" when one has none.
func (p *Plan) VendorCommand() string {
	var commands []string
	for _, step := range p.Steps {
		if step.VendorCommand == "" {
			return ""
		}
		commands = append(commands, step.VendorCommand)
	}
	return strings.Join(commands, " && ")
}
