//! Edits of the catalog's lists that reach into the cells and objects that refer to them.

use super::{Id, Map, Overrides, RevealerType, Role, unique_name};

impl Map {
    /// Removes a material, the cells that hold it and the doors made of it.
    pub fn remove_material(&mut self, id: u8) {
        self.catalog_mut().materials.retain(|material| material.id != id);
        self.obstacles = self.obstacles.map(|held| if held == id { 0 } else { held });
        for door in self.ids_where(|object| matches!(object.role, Role::Door { material, .. } if material == id)) {
            self.objects.remove(&door);
        }
    }

    /// Removes a team that is not the only one. Its objects join the first.
    pub fn remove_team(&mut self, id: Id) {
        self.catalog_mut().heat.measure.team.take_if(|counted| *counted == id);
        let teams = &mut self.catalog_mut().teams;
        teams.retain(|team| team.id != id);
        teams.iter_mut().for_each(|team| team.shares_vision_with.retain(|&ally| ally != id));
        let first = teams.first().map_or(id, |team| team.id);
        self.edit_objects(self.ids_where(|object| object.team == id), |object| object.team = first);
    }

    /// Removes a revealer type. Its instances keep their values.
    pub fn remove_type(&mut self, id: Id) {
        let before = self.clone();
        self.catalog_mut().types.retain(|named| named.id != id);
        self.catalog_mut().crowd.revealer_type.take_if(|used| *used == id);
        self.edit_objects(
            self.ids_where(|object| matches!(object.role, Role::Revealer(own) if own.type_id == Some(id))),
            |object| object.role = Role::Revealer(Overrides::of(&before.senses_of(object).unwrap_or_default())),
        );
        for check in self.catalog_mut().checks.pinned.iter_mut().filter(|check| check.viewer.type_id == Some(id)) {
            check.viewer = Overrides::of(&before.senses(&check.viewer));
        }
    }

    /// Gives a revealer's own values to its type, and so to all that follow it.
    pub fn give_to_type(&mut self, revealer: Id) {
        let Some(Role::Revealer(own)) = self.objects.get(&revealer).map(|object| object.role) else { return };
        let Some(named) = self.catalog_mut().types.iter_mut().find(|named| Some(named.id) == own.type_id) else {
            return;
        };
        named.senses = own.applied_to(named.senses);
        self.edit_objects([revealer], |object| object.role = Role::Revealer(Overrides::following(own.type_id)));
    }

    /// Adds a type with a revealer's name and values, which it then follows.
    pub fn make_type_of(&mut self, revealer: Id) {
        let Some(object) = self.objects.get(&revealer) else { return };
        let Some(senses) = self.senses_of(object) else { return };
        let wanted = if object.name.is_empty() { "Type" } else { &object.name };
        let (id, name) =
            (Id::random(), unique_name(wanted, self.catalog.types.iter().map(|named| named.name.as_str())));
        self.catalog_mut().types.push(RevealerType { id, name, senses });
        self.edit_objects([revealer], |object| object.role = Role::Revealer(Overrides::following(Some(id))));
    }
}
