package plan

import (
	"net/url"
)

// Request is one API call, without host or credentials.
type Request struct {
	Action string // where the API names its calls
	Method string
	Path   string
	Query  url.Values
	Body   string
}
