package ui

import (
	"pooldeck/keymap"
	"pooldeck/ui/detail"
	"pooldeck/ui/screen"
)

const noPool = "There is no pool under the cursor."

// unavailable says why an action cannot be done now, or "".
func (r *Root) unavailable(action keymap.Action) string {
	scope := r.state.Keys.Of(action).Scope
	switch {
	case scope == keymap.Pool:
		return r.unavailableOnPool(action)
	case action == keymap.ComparePool:
		return r.cannotCompare()
	case action == keymap.ShowBatch && len(r.state.Batches) == 0:
		return "No batch has run lately."
	case scope == keymap.List:
		return r.list.Unavailable(action)
	case scope == keymap.Detail && !r.isInScope(keymap.Detail) && r.selected() == nil:
		return noPool
	case scope == keymap.Detail && !r.isInScope(keymap.Detail):
		// The palette would open the pool first.
		return detail.New(r.ctx, r.state.Shared(), r.options.Details, r.selected()).Unavailable(action)
	}
	if explainer, ok := r.Top().(screen.Explainer); ok {
		return explainer.Unavailable(action)
	}
	return ""
}

// reasons says why each of the top screen's actions that cannot be done now cannot.
func (r *Root) reasons() map[keymap.Action]string {
	reasons := map[keymap.Action]string{}
	for _, binding := range r.state.Keys.In(r.Top().Scopes()...) {
		reasons[binding.Action] = r.unavailable(binding.Action)
	}
	return reasons
}
