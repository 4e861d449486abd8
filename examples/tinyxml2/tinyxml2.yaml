# What tinyxml2.h cannot say.
headers: tinyxml2.h
namespaces: tinyxml2

rules:
  tinyxml2::{StrPair,DynArray,MemPool*,XMLUtil,XML*Handle,*::Identify,*::MarkInUse}: {exclude: it is internal}
  tinyxml2::*::{*UserData,*Clone}: {exclude: nothing tells who owns the result}
  tinyxml2::XMLDocument::{Load,Save}File(FILE*, ...): {exclude: a script names the file}
  tinyxml2::*::{Set,Push}{Attribute,Text}(..., {int,unsigned int,std::uint64_t,float}): {exclude: a wider type does}
  tinyxml2::XMLElement::Query{Attribute,*Text}: {exclude: the typed getters do the same}
  tinyxml2::*::Query*(..., value): {out: value}
  tinyxml2::*::Set{Name,Value}: {passes: {staticMem: "false"}}
  tinyxml2::XMLVisitor: {implement: true}

  # A node lasts until something deletes it.
  tinyxml2::*::{New*,Insert*,LinkEndChild,Set*}: {invalidates: false}
  tinyxml2::XMLNode::DeleteChild: {requires: node.Parent() == &self}
  tinyxml2::XMLDocument::DeleteNode: {requires: [node.GetDocument() == &self, "&node != &self"]}
