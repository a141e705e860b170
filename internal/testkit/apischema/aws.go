package apischema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cloud.google.com/go/gkemulticloud/apiv1/gkemulticloudpb"
	"cloud.google.com/go/longrunning/autogen/longrunningpb"
	"github.com/tidwall/gjson"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

type rpc struct {
	protoreflect.MethodDescriptor
	httpMethod, template string
	// body is the request's field that the HTTP body fills: "*" for the whole request, "" for none.
	body string
}

var (
	standardParameters = []string{"alt", "$alt", "fields", "prettyPrint", "quotaUser", "$.xgafv"}
	pathVariable       = regexp.MustCompile(`\{[^=]+=([^}]+)\}`)
	awsMethods         = describeAWS()
)

func describeAWS() []rpc {
	// The service's configuration binds these, not its protos.
	operations := longrunningpb.File_google_longrunning_operations_proto.Services().ByName("Operations").Methods()
	const collection = "/v1/projects/*/locations/*/operations"
	rpcs := []rpc{
		{operations.ByName("ListOperations"), "GET", collection, ""},
		{operations.ByName("GetOperation"), "GET", collection + "/*", ""},
		{operations.ByName("CancelOperation"), "POST", collection + "/*:cancel", "*"},
	}
	methods := gkemulticloudpb.File_google_cloud_gkemulticloud_v1_aws_service_proto.Services().ByName("AwsClusters").Methods()
	for i := range methods.Len() {
		m := methods.Get(i)
		rule := proto.GetExtension(m.Options(), annotations.E_Http).(*annotations.HttpRule)
		for httpMethod, template := range map[string]string{"GET": rule.GetGet(), "POST": rule.GetPost(), "PATCH": rule.GetPatch(), "DELETE": rule.GetDelete()} {
			if template != "" {
				rpcs = append(rpcs, rpc{m, httpMethod, pathVariable.ReplaceAllString(template, "$1"), rule.GetBody()})
			}
		}
	}
	return rpcs
}

func checkAWS(e exchange) error {
	index := slices.IndexFunc(awsMethods, func(m rpc) bool { return m.httpMethod == e.method && matchesTemplate(m.template, e.path) })
	if index < 0 {
		return errors.New("gkemulticloud has no such method")
	}
	m := awsMethods[index]
	var problems []error
	for name := range e.query {
		if err := m.checkParameter(name, e.query.Get(name)); err != nil {
			problems = append(problems, fmt.Errorf("query %s: %w", name, err))
		}
	}
	switch {
	case e.body == "":
	case m.body == "":
		problems = append(problems, errors.New("body: the method takes none"))
	default:
		problems = append(problems, checkMessage("body", m.bodyType(), e.body))
	}
	if e.reply != "" {
		problems = append(problems, checkMessage("reply", m.Output(), e.reply))
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("gkemulticloud: %w", err)
	}
	return nil
}

func (m rpc) bodyType() protoreflect.MessageDescriptor {
	if field := m.Input().Fields().ByName(protoreflect.Name(m.body)); field != nil {
		return field.Message()
	}
	return m.Input()
}

func (m rpc) checkParameter(name, value string) error {
	field := m.Input().Fields().ByJSONName(camelCase(name))
	switch {
	case slices.Contains(standardParameters, name):
		return nil
	case field == nil || m.body == "*" || string(field.Name()) == m.body:
		return errors.New("unknown parameter")
	case field.Name() == "update_mask":
		return checkProtoMask(m.bodyType(), value)
	case field.Kind() == protoreflect.StringKind:
		return nil
	}
	return protojson.Unmarshal(fmt.Appendf(nil, "{%q:%s}", name, strings.ToLower(value)), dynamicpb.NewMessage(m.Input()))
}

func checkProtoMask(resource protoreflect.MessageDescriptor, mask string) error {
	for path := range strings.SplitSeq(mask, ",") {
		message := resource
		for name := range strings.SplitSeq(path, ".") {
			if message == nil || message.Fields().ByJSONName(camelCase(name)) == nil {
				return fmt.Errorf("%q names no field", path)
			}
			message = message.Fields().ByJSONName(camelCase(name)).Message()
		}
	}
	return nil
}

func checkMessage(at string, descriptor protoreflect.MessageDescriptor, text string) error {
	message := dynamicpb.NewMessage(descriptor)
	if err := protojson.Unmarshal([]byte(text), message); err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	canonical, err := protojson.Marshal(message)
	if err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	return checkSameTypes(at, gjson.Parse(text), gjson.ParseBytes(canonical))
}

// checkSameTypes catches what protojson forgives, such as an int64 outside quotes, by comparing with what it writes back.
func checkSameTypes(at string, given, canonical gjson.Result) error {
	if canonical.Exists() && given.Type != canonical.Type {
		return fmt.Errorf("%s: %.60s should be written %.60s", at, given.Raw, canonical.Raw)
	}
	var problems []error
	if given.Type == gjson.JSON {
		for key, member := range given.ForEach {
			problems = append(problems, checkSameTypes(at+"."+key.String(), member, canonical.Get(gjson.Escape(key.String()))))
		}
	}
	return errors.Join(problems...)
}
