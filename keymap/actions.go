// Package keymap is the one table of actions. It drives dispatch, the footer, help, the palette,
// remapping and docs/keys.md.
package keymap

// Action is the name by which the configuration and the palette know something that a key does.
type Action string

// Scope is where an action applies. A screen names the scopes that it is in.
type Scope string

// The scopes.
const (
	Global   Scope = "Everywhere"
	Move     Scope = "Moving"
	Pool     Scope = "On a pool"
	List     Scope = "Fleet list"
	Detail   Scope = "Detail pane"
	Audit    Scope = "Audit"
	History  Scope = "History"
	Compare  Scope = "Compare"
	Sources  Scope = "Sources"
	Batch    Scope = "Batch"
	Typing   Scope = "Typing a filter"
	Form     Scope = "Form"
	Confirm  Scope = "Confirmation"
	Anywhere Scope = "Even while typing"
)

// The actions.
const (
	ForceQuit Action = "force-quit"
	Suspend   Action = "suspend"
	Mouse     Action = "mouse"

	EarlierFilter Action = "earlier-filter"
	LaterFilter   Action = "later-filter"

	Help         Action = "help"
	Palette      Action = "palette"
	Back         Action = "back"
	Quit         Action = "quit"
	Refresh      Action = "refresh"
	ShowRollouts Action = "rollouts"
	ShowAudit    Action = "audit"
	ShowHistory  Action = "history"
	ShowSources  Action = "sources"
	ShowBatch    Action = "batch"

	Down     Action = "down"
	Up       Action = "up"
	Top      Action = "top"
	Bottom   Action = "bottom"
	PageDown Action = "page-down"
	PageUp   Action = "page-up"
	Open     Action = "open"
	Filter   Action = "filter"

	Edit     Action = "edit"
	EditYAML Action = "edit-yaml"
	Scale    Action = "scale"
	Upgrade  Action = "upgrade"
	Clone    Action = "clone"
	Create   Action = "create"
	Delete   Action = "delete"
	Steer    Action = "steer"
	Migrate  Action = "migrate"
	KubeTool Action = "k9s"
	YAML     Action = "yaml"
	Copy     Action = "copy"
	Mark     Action = "mark"

	Pane        Action = "pane"
	MarkAll     Action = "mark-all"
	Problems    Action = "problems"
	SortNext    Action = "sort-next"
	SortPrev    Action = "sort-previous"
	SortReverse Action = "sort-reverse"
	SortName    Action = "sort-name"
	SortState   Action = "sort-state"
	Group       Action = "group"
	Columns     Action = "columns"
	ComparePool Action = "compare"
	TogglePane  Action = "toggle-pane"

	NextTab         Action = "next-tab"
	PrevTab         Action = "previous-tab"
	NextMatch       Action = "next-match"
	PrevMatch       Action = "previous-match"
	RunningKubelet  Action = "running-kubelet"
	IssueCredential Action = "temporary-credential"

	Cordon     Action = "cordon"
	Uncordon   Action = "uncordon"
	Drain      Action = "drain"
	RepairNode Action = "repair-node"
	RemoveNode Action = "remove-node"

	PauseBatch Action = "pause-batch"
	StopBatch  Action = "stop-batch"
	SkipSoak   Action = "skip-soak"

	Fix            Action = "fix"
	Undo           Action = "undo"
	ShowAll        Action = "show-all"
	PickDifference Action = "pick-difference"
	PickAll        Action = "pick-all"
	Retry          Action = "retry"

	NextField      Action = "next-field"
	PrevField      Action = "previous-field"
	FieldBelow     Action = "field-below"
	FieldAbove     Action = "field-above"
	Fold           Action = "fold"
	Pick           Action = "pick"
	NextGroup      Action = "next-group"
	PrevGroup      Action = "previous-group"
	Review         Action = "review"
	Unset          Action = "unset"
	Revert         Action = "revert"
	AddItem        Action = "add-item"
	Cycle          Action = "cycle"
	FindField      Action = "find-field"
	CloseForm      Action = "close-form"
	NextButton     Action = "next-button"
	Choose         Action = "choose"
	Dismiss        Action = "dismiss"
	ScrollDown     Action = "scroll-down"
	ScrollUp       Action = "scroll-up"
	ScrollPageDown Action = "scroll-page-down"
	ScrollPageUp   Action = "scroll-page-up"
	Requests       Action = "requests"
	CopySet        Action = "copy-command"
	CopyVendor     Action = "copy-gcloud"
	MoreAtOnce     Action = "more-at-once"
	LessAtOnce     Action = "fewer-at-once"
	NewOnly        Action = "new-nodes-only"
	CheckPods      Action = "check-pods"
	ChooseSoak     Action = "choose-soak"
	ChooseCanary   Action = "choose-canary"
	Detach         Action = "detach"
	DeleteOldPool  Action = "delete-after"
	MigrateInstead Action = "migrate-instead"
	EmptiestNodes  Action = "emptiest-nodes"
)

// StartsText reports whether an action opens something to type in, so that text may follow its key.
func StartsText(action Action) bool {
	switch action {
	case Filter, Palette, Edit, EditYAML, Scale, Upgrade, Clone, Create, Delete, Steer, Migrate, Columns, Fix, Undo:
		return true
	}
	return false
}

// Binding is one row of the table.
type Binding struct {
	Action Action
	Scope  Scope
	Keys   []string
	// Label is the word for the footer; Help is the sentence for the help screen.
	Label, Help string
}

func copyVendorHelp(cli string) string { return "Copy it as a " + cli + " command" }

func keys(names ...string) []string { return names }

var defaults = []Binding{
	{Help, Global, keys("?"), "help", "Show the keys"},
	{Palette, Global, keys(":"), "palette", "Find an action, a view, a cluster or a pool by name"},
	{Back, Global, keys("esc"), "back", "Go back, or clear the marks and then the filter"},
	{Quit, Global, keys("q"), "quit", "Go back, and from the fleet list quit"},
	{Refresh, Global, keys("ctrl+r"), "refresh", "Read everything again now"},
	{ShowRollouts, Global, keys("w"), "rollouts", "Watch every operation in flight"},
	{ShowAudit, Global, keys("a"), "audit", "Audit the pools that the filter matches"},
	{ShowHistory, Global, keys("H"), "history", "Show the journal of writes"},
	{ShowSources, Global, keys("i"), "sources", "Show each source's identity and health"},
	{ShowBatch, Global, keys("B"), "batch", "Show the batch, migration or drain that runs, or the last one"},

	{Down, Move, keys("j", "down"), "down", "Move down"},
	{Up, Move, keys("k", "up"), "up", "Move up"},
	{Top, Move, keys("g", "home"), "top", "Go to the top"},
	{Bottom, Move, keys("G", "end"), "bottom", "Go to the bottom"},
	{PageDown, Move, keys("ctrl+f", "pgdown"), "page down", "Move down a page"},
	{PageUp, Move, keys("ctrl+b", "pgup"), "page up", "Move up a page"},
	{Open, Move, keys("enter", "d"), "open", "Open what is under the cursor"},
	{Filter, Move, keys("/"), "filter", "Filter the rows, or search the detail pane"},

	{Edit, Pool, keys("e"), "edit", "Edit the pool, or all marked pools, in a form"},
	{Scale, Pool, keys("s"), "scale", "Resize, or set the limits of an autoscaled pool"},
	{EditYAML, Pool, keys("E"), "edit YAML", "Edit the pool's settings in $VISUAL or $EDITOR"},
	{Upgrade, Pool, keys("U"), "upgrade", "Upgrade the pool, or all marked pools"},
	{Clone, Pool, keys("C"), "clone", "Create a pool like this one"},
	{Create, Pool, keys(), "create", "Create a pool in this cluster from a YAML file"},
	{Delete, Pool, keys("D"), "delete", "Delete the pool"},
	{Steer, Pool, keys("x"), "steer", "Pause, resume, cancel, roll back or complete its rollout"},
	{Migrate, Pool, keys("m"), "migrate", "Move its pods to a new pool or another one, node by node"},
	{KubeTool, Pool, keys("K"), "k9s", "Open its nodes in k9s or kubectl, or copy the command"},
	{YAML, Pool, keys("y"), "YAML", "Show the API's own description, as YAML"},
	{Copy, Pool, keys("c"), "copy", "Copy the pool's address"},
	{Mark, Pool, keys("space"), "mark", "Mark the pool, to edit or compare several and to hear when its rollout ends; on the Nodes tab, the node"},

	{Pane, List, keys("tab"), "pane", "Move between the list and the detail pane"},
	{MarkAll, List, keys("*"), "mark all", "Mark every pool shown, or none"},
	{Problems, List, keys("!"), "problems", "Show what is wrong, why and since when, or all pools again"},
	{SortNext, List, keys(">"), "sort", "Sort by the next column"},
	{SortPrev, List, keys("<"), "sort", "Sort by the previous column"},
	{SortReverse, List, keys("O"), "reverse", "Reverse the order"},
	{SortName, List, keys("N"), "by name", "Sort by name"},
	{SortState, List, keys("S"), "by state", "Sort by state, worst first"},
	{Group, List, keys("o"), "group", "Group by cluster, provider, version or nothing"},
	{Columns, List, keys("+"), "column", "Add or remove a column"},
	{ComparePool, List, keys("="), "compare", "Compare the marked pools, or this pool or cluster with another"},
	{TogglePane, List, keys("p"), "pane", "Hide or show the detail pane on a wide screen"},

	{NextTab, Detail, keys("l", "right", "]"), "tab", "Go to the next tab"},
	{PrevTab, Detail, keys("h", "left", "["), "tab", "Go to the previous tab"},
	{NextMatch, Detail, keys("n"), "next", "Go to the next match of the search"},
	{PrevMatch, Detail, keys("b"), "previous", "Go to the previous match"},
	{RunningKubelet, Detail, keys("R"), "running", "Show or hide a node's running kubelet configuration"},
	{IssueCredential, Detail, keys("T"), "credential", "Read the pods with a temporary credential"},
	{Cordon, Detail, keys("z"), "cordon", "Keep new pods off the node, or all marked nodes"},
	{Uncordon, Detail, keys("u"), "uncordon", "Let pods onto them again"},
	{Drain, Detail, keys("r"), "drain", "Cordon them and evict their pods, within their budgets"},
	{RepairNode, Detail, keys("F"), "repair", "Have the provider repair them"},
	{RemoveNode, Detail, keys("X"), "remove", "Drain and remove them, and lower the pool's size"},

	{Fix, Audit, keys("f"), "fix", "Start the fix, or a problem's next action"},
	{Undo, History, keys("u"), "undo", "Plan the reverse of the entry"},
	{ShowAll, Compare, keys("A"), "all", "Show all settings, or only the differences"},
	{PickDifference, Compare, keys("space"), "pick", "Pick a difference to copy; enter then reviews the picks"},
	{PickAll, Compare, keys("*"), "pick all", "Pick every difference shown that can be copied, or none"},
	{Retry, Sources, keys("r"), "retry", "Read the source again now"},
	{PauseBatch, Batch, keys("p"), "pause", "Start nothing more, or go on after a pause or a stop"},
	{StopBatch, Batch, keys("x"), "stop", "End it once what was sent has finished"},
	{SkipSoak, Batch, keys("s"), "skip soak", "End the soak now, if the canary is well; press it twice"},

	{EarlierFilter, Typing, keys("up", "ctrl+p"), "earlier filter", "Bring back an earlier filter"},
	{LaterFilter, Typing, keys("down", "ctrl+n"), "later", "Come forward again"},

	{NextField, Form, keys("tab"), "next", "Go to the next field"},
	{PrevField, Form, keys("shift+tab"), "previous", "Go to the previous field"},
	{FieldBelow, Form, keys("down"), "down", "Go to the field below; in a grid, keep to the column"},
	{FieldAbove, Form, keys("up"), "up", "Go to the field above"},
	{NextGroup, Form, keys("pgdown"), "section", "Open the next section, and fold this one"},
	{PrevGroup, Form, keys("pgup"), "previous section", "Go to the start of this section, or open the previous one"},
	{Fold, Form, keys("ctrl+o"), "unfold", "Unfold every section, or fold all but this one"},
	{FindField, Form, keys("ctrl+f"), "find", "Find a field by any words of its name or help"},
	{Review, Form, keys("enter"), "review", "Review the change; on an add line, add an entry"},
	{Pick, Form, keys("ctrl+l"), "list", "Pick from the values that are allowed, on offer or in use"},
	{Cycle, Form, keys("ctrl+t"), "choices", "Step through the allowed values; on other fields, pick"},
	{Unset, Form, keys("ctrl+x"), "unset", "Unset the field, or remove the entry"},
	{Revert, Form, keys("ctrl+r"), "revert", "Put the field back as it was"},
	{AddItem, Form, keys("ctrl+n"), "add", "Add an entry to the map or list"},
	{CloseForm, Form, keys("esc"), "close", "Close the form; with changes, press twice"},

	{NextButton, Confirm, keys("tab", "shift+tab", "right", "left"), "choose", "Move between Cancel and Apply"},
	{Choose, Confirm, keys("enter"), "confirm", "Do what is selected"},
	{Dismiss, Confirm, keys("esc"), "back", "Go back without sending anything"},
	{ScrollDown, Confirm, keys("down"), "scroll", "Scroll a long plan down"},
	{ScrollUp, Confirm, keys("up"), "scroll", "Scroll it up"},
	{ScrollPageDown, Confirm, keys("pgdown"), "page down", "Scroll it down a page"},
	{ScrollPageUp, Confirm, keys("pgup"), "page up", "Scroll it up a page"},
	{Requests, Confirm, keys("r", "ctrl+r"), "requests", "Show the exact requests"},
	{CopySet, Confirm, keys("c", "ctrl+y"), "copy", "Copy the change as a pooldeck command"},
	{CopyVendor, Confirm, keys("g", "ctrl+g"), "vendor CLI", copyVendorHelp("vendor CLI")},
	{MoreAtOnce, Confirm, keys("+", "ctrl+p"), "more", "Restart more kubelets at a time"},
	{LessAtOnce, Confirm, keys("-", "ctrl+o"), "fewer", "Restart fewer at a time"},
	{NewOnly, Confirm, keys("n", "ctrl+n"), "new nodes only", "Keep labels and taints off existing nodes, or not"},
	{CheckPods, Confirm, keys("ctrl+k"), "check pods", "Check the pods with a temporary credential"},
	{ChooseSoak, Confirm, keys("ctrl+w"), "soak", "Choose how long the canary is watched"},
	{ChooseCanary, Confirm, keys("ctrl+a"), "canary", "Choose the pool or node that goes first"},
	{Detach, Confirm, keys("ctrl+d"), "detach", "Run it in a background pooldeck that survives a dropped link, or not"},
	{DeleteOldPool, Confirm, keys("ctrl+x"), "delete", "Delete the old pool at the end of the migration, or not"},
	{MigrateInstead, Confirm, keys("ctrl+t"), "migrate instead", "Move the pods to another pool first, node by node"},
	{EmptiestNodes, Confirm, keys("ctrl+e"), "emptiest", "Shrink by draining and removing the emptiest nodes"},

	{Mouse, Anywhere, keys("ctrl+s"), "mouse", "Free the mouse for selecting text, or take it back"},
	{ForceQuit, Anywhere, keys("ctrl+c"), "quit", "Quit; if that would leave part of a write unsent, press it twice"},
	{Suspend, Anywhere, keys("ctrl+z"), "suspend", "Suspend to the shell; fg returns"},
}
