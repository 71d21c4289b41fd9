"""The JSON of DSpace's replies. Each function names the server's file that gives it that shape."""

from collections.abc import Sequence
from hashlib import md5

from oca_assets.imports.demo.dspace_content import Collection, Content, Item, Json, uuid_of
from oca_assets.imports.demo.dspace_forms import Input
from oca_assets.imports.demo.dspace_http import Request, Server

ACCOUNT = uuid_of("account")
SITE = uuid_of("site")
AUTHOR_OF_PUBLICATION = 7


class Replies(Content, Server):
    largest_page = 100

    def links(self, path: str, *relations: str, **others: str) -> Json:
        paths = {"self": path} | {name: f"{path}/{name}" for name in relations} | others
        return {"_links": {name: {"href": f"{self.url}/{to}"} for name, to in paths.items()}}

    def as_embedded_page(self, request: Request, name: str, entries: Sequence[Json]) -> Json:
        """EmbeddedPage.java, which has its list even if that is empty."""
        size = min(int(request.params.get("size", 20)), self.largest_page)
        number, total = int(request.params.get("page", 0)), len(entries)
        pages = -(-total // size)
        return {
            "_embedded": {name: list(entries[number * size :][:size])},
            "page": {"number": number, "size": size, "totalPages": pages, "totalElements": total},
        } | self.links(request.path)

    def as_page(self, request: Request, name: str, entries: Sequence[Json]) -> Json:
        """Spring's page in RestResourceController.java, which has no `_embedded` if it is empty."""
        page = self.as_embedded_page(request, name, entries)
        if not page["_embedded"][name]:
            del page["_embedded"]
        return page

    def as_root(self) -> Json:
        """RootConverter.java."""
        root = {
            "dspaceName": "Synthetic repository",
            "dspaceServer": self.url.removesuffix("/api"),
            "dspaceVersion": "DSpace 9.3",
            "type": "root",
        }
        return root | ({"crisVersion": "cris-2026.01.00"} if self.is_cris else {}) | self.links("")

    def as_status(self, request: Request) -> Json:
        """AuthenticationStatusRest.java, which embeds the account only if that is asked for."""
        status: Json = {"okay": True, "authenticated": request.is_logged_in, "type": "status"}
        if not request.is_logged_in:
            return status | self.links(request.path)
        if "eperson" in request.embeds:
            status["_embedded"] = {"eperson": self.as_eperson(ACCOUNT)}
        return status | self.links(request.path, eperson=f"eperson/epersons/{ACCOUNT}")

    def as_eperson(self, uuid: str) -> Json:
        """EPersonRest.java."""
        return {"id": uuid, "uuid": uuid, "type": "eperson"} | self.links(
            f"eperson/epersons/{uuid}"
        )

    def as_group(self, collection: Collection) -> Json:
        """GroupRest.java, for the collection's reviewers."""
        uuid = reviewers_uuid(collection)
        group = {"id": uuid, "uuid": uuid, "permanent": False, "type": "group"}
        return group | self.links(f"eperson/groups/{uuid}", "epersons", "subgroups")

    def as_collection(self, collection: Collection) -> Json:
        """CollectionRest.java and CollectionResourceWorkflowGroupHalLinkFactory.java."""
        path = f"core/collections/{collection.uuid}"
        values = {"dc.title": collection.name, "dspace.entity.type": collection.entity_type}
        links = self.links(path, "license")
        links["_links"]["workflowGroups"] = [
            {"href": f"{self.url}/{path}/workflowGroups/{role}", "name": role} for role in ROLES
        ]
        return {
            "id": collection.uuid,
            "uuid": collection.uuid,
            "name": collection.name,
            "handle": collection.handle,
            "metadata": _metadata({k: [{"value": v}] for k, v in values.items() if v}),
            "type": "collection",
        } | links

    def as_definition(self, collection: Collection) -> Json:
        """SubmissionDefinitionRest.java. Each collection has a definition of its own here."""
        name = definition_name(collection)
        definition = {"id": name, "name": name, "isDefault": False, "type": "submissiondefinition"}
        return definition | self.links(f"config/submissiondefinitions/{name}", "sections")

    def as_sections(self, collection: Collection) -> list[Json]:
        """SubmissionSectionRest.java, with the links of SubmissionSectionHalLinkFactory.java."""
        kinds = {"collection": "collection"} | dict.fromkeys(collection.forms, "submission-form")
        if self.is_cris:
            kinds |= {"correction": "correction", "detect-duplicate": "detect-duplicate"}
        kinds |= {"upload": "upload", "license": "license"}
        configs = {"submission-form": "submissionforms", "upload": "submissionuploads"}
        return [
            {"id": name, "mandatory": True, "sectionType": kind, "type": "submissionsection"}
            | self.links(
                f"config/submissionsections/{name}",
                **({"config": f"config/{configs[kind]}/{name}"} if kind in configs else {}),
            )
            for name, kind in kinds.items()
        ]

    def as_form(self, name: str, form: Sequence[Input]) -> Json:
        """SubmissionFormConverter.java."""
        described = {"id": name, "name": name, "rows": self._rows(form), "type": "submissionform"}
        return described | self.links(f"config/submissionforms/{name}")

    def _rows(self, form: Sequence[Input]) -> list[Json]:
        return [{"fields": [self._as_field(each)]} for each in form]

    def _as_field(self, box: Input) -> Json:
        """SubmissionFormFieldRest.java, which unwraps a group's form into an array, `rows`."""
        field: Json = {
            "input": {"type": "group" if box.group else "onebox"},
            "mandatory": box.required,
            "repeatable": box.repeatable,
            "languageCodes": [],
        }
        if box.field:
            names = [box.field] if box.group else box.fields
            field["selectableMetadata"] = [{"metadata": name, "closed": False} for name in names]
            if box.vocabulary:  # SelectableMetadata.java
                field["selectableMetadata"][0]["controlledVocabulary"] = box.vocabulary
            field["typeBind"] = list(box.types)
        if box.relationship:
            field["selectableRelationship"] = {"relationshipType": box.relationship}
        if box.group:
            field["rows"] = self._rows(box.group)
        # The two servers' SubmissionVisibilityRest.java and SubmissionFormConverter.java differ.
        if box.visibility and self.is_cris:
            field["visibility"] = {"submission": box.visibility, "workflow": box.visibility}
        elif box.visibility == "hidden":
            field["scope"] = "workflow"
        elif box.visibility:
            field["visibility"] = {"main": box.visibility, "other": box.visibility}
        return field

    def as_item(self, item: Item) -> Json:
        """ItemRest.java."""
        is_installed = item.state in ("archived", "withdrawn")
        return {
            "id": item.uuid,
            "uuid": item.uuid,
            "name": next(iter(item.values("dc.title")), None),
            "handle": f"123456789/{1000 + item.number}" if is_installed else None,
            "metadata": _metadata(item.metadata),
            "inArchive": item.state == "archived",
            "discoverable": True,
            "withdrawn": item.state == "withdrawn",
            "entityType": next(iter(item.values("dspace.entity.type")), None),
            "type": "item",
        } | self.links(f"core/items/{item.uuid}", "bundles", "relationships", "owningCollection")

    def as_submission(self, item: Item, embeds: Sequence[str] = ()) -> Json:
        """AInprogressItemConverter.java, with the sections of DescribeStep.java and its peers.

        BaseObjectRest.java leaves out `errors` if there are none. WorkspaceItemRest.java embeds
        the item and the collection only if they are asked for.
        """
        sections: Json = {"collection": item.collection.uuid}
        for name, form in item.collection.forms.items():
            fields = [field for each in form for field in each.fields]
            sections[name] = _metadata({field: item.metadata.get(field, []) for field in fields})
        sections["upload"] = {"primary": None, "files": [_as_upload(*file) for file in item.files]}
        sections["license"] = {"url": None, "acceptanceDate": None, "granted": item.is_licensed}
        kind = f"{item.state}item"
        submission: Json = {"id": item.number, "sections": sections, "type": kind}
        if errors := self.errors(item):
            submission["errors"] = [{"message": key, "paths": at} for key, at in errors.items()]
        embedded = {"item": self.as_item(item), "collection": self.as_collection(item.collection)}
        if asked := {name: each for name, each in embedded.items() if name in embeds}:
            submission["_embedded"] = asked
        category = "submission" if item.state == "workspace" else "workflow"
        return submission | self.links(f"{category}/{kind}s/{item.number}", "item", "collection")

    def as_bundles(self, item: Item, request: Request) -> list[Json]:
        """BundleRest.java and BitstreamRest.java. The licence is a file in a bundle of its own."""
        files = {"ORIGINAL": item.files, "LICENSE": [("license.txt", b"Yes")] * item.is_licensed}
        bundles = []
        for name in filter(files.get, files):
            uuid = uuid_of(f"{item.uuid} {name}")
            bundle: Json = {"uuid": uuid, "name": name, "type": "bundle"}
            if "bitstreams" in request.embeds:
                bitstreams = [_as_bitstream(*file) | {"name": file[0]} for file in files[name]]
                page = self.as_embedded_page(request, "bitstreams", bitstreams)
                bundle["_embedded"] = {"bitstreams": page}
            bundles.append(bundle | self.links(f"core/bundles/{uuid}", "bitstreams"))
        return bundles

    def as_relationship_types(self, request: Request) -> list[Json]:
        """RelationshipTypeRest.java. relationship-types.xml has two with the same names."""
        types = []
        for number, author in ((3, "OrgUnit"), (AUTHOR_OF_PUBLICATION, "Person")):
            kind: Json = {
                "id": number,
                "leftwardType": "isAuthorOfPublication",
                "rightwardType": "isPublicationOfAuthor",
                "type": "relationshiptype",
            }
            for side, label in (("leftType", "Publication"), ("rightType", author)):
                if side in request.embeds:
                    kind.setdefault("_embedded", {})[side] = {"label": label, "type": "entitytype"}
            types.append(kind | self.links(f"core/relationshiptypes/{number}"))
        return types

    def as_relationship(self, relationship: Json) -> Json:
        """RelationshipRest.java, which names its items only in RelationshipHalLinkFactory.java."""
        return {
            "id": relationship["id"],
            "leftPlace": self.place_of(relationship),
            "rightPlace": 0,
            "leftwardValue": None,
            "rightwardValue": None,
            "type": "relationship",
        } | self.links(
            f"core/relationships/{relationship['id']}",
            leftItem=f"core/items/{relationship['left']}",
            rightItem=f"core/items/{relationship['right']}",
            relationshipType=f"core/relationshiptypes/{AUTHOR_OF_PUBLICATION}",
        )


ROLES = ("reviewer", "editor", "finaleditor")  # dspace/config/spring/api/workflow.xml


def reviewers_uuid(collection: Collection) -> str:
    return uuid_of(f"reviewers of {collection.uuid}")


def definition_name(collection: Collection) -> str:
    return f"process{collection.handle.partition('/')[2]}"


def _metadata(metadata: dict[str, list[Json]]) -> Json:
    """MetadataValueRest.java. A field without values has no key."""
    usual = {"language": None, "authority": None, "confidence": -1}
    return {
        name: [usual | value | {"place": place} for place, value in enumerate(values)]
        for name, values in metadata.items()
        if values
    }


def _as_bitstream(name: str, content: bytes) -> Json:
    checksum = md5(content, usedforsecurity=False).hexdigest()
    return {
        "uuid": uuid_of(name + checksum),
        "sizeBytes": len(content),
        "checkSum": {"checkSumAlgorithm": "MD5", "value": checksum},
    }


def _as_upload(name: str, content: bytes) -> Json:
    """UploadBitstreamRest.java."""
    return _as_bitstream(name, content) | {"metadata": _metadata({"dc.title": [{"value": name}]})}
