//! Where the nodes of a glTF file put its meshes.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::accessors::Buffers;
use super::document::{Document, Mesh, Node, Whole};
use super::{MAX_VERTICES, damaged, too_detailed};

/// One copy of a mesh.
pub(super) struct Placed<'a> {
    pub mesh: &'a Mesh,
    /// It moves the vertices that have no joints.
    pub transform: Mat4,
    /// How much of each morph target is added.
    pub weights: &'a [f32],
    /// What each joint of its skin does to a vertex. It is empty with no skin.
    pub joints: &'a [Mat4],
}

/// Visits each mesh of the default scene. A file with no scene gives each of its meshes, unmoved.
pub(super) fn for_each_mesh(
    document: &Document,
    buffers: &Buffers<'_>,
    mut visit: impl FnMut(&Placed<'_>) -> Result<(), String>,
) -> Result<(), String> {
    if document.scenes.is_empty() {
        return document.meshes.iter().try_for_each(|mesh| {
            visit(&Placed {
                mesh,
                transform: Mat4::IDENTITY,
                weights: &mesh.weights,
                joints: &[],
            })
        });
    }
    let scene = document.scene.unwrap_or_default();
    let roots = &scene.of(&document.scenes, "scene")?.nodes;
    let shown = descend(document, roots, |node| {
        node.extensions.visibility.visible != Some(false)
    })?;
    let world = match document.skins.is_empty() {
        true => Vec::new(),
        false => world_transforms(document)?,
    };
    for (index, transform) in shown {
        let node = &document.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let mesh = mesh.of(&document.meshes, "mesh")?;
        let joints = match node.skin {
            Some(skin) => joint_transforms(document, buffers, skin, &world)?,
            None => Vec::new(),
        };
        for instance in instances(node, buffers)? {
            visit(&Placed {
                mesh,
                transform: transform * instance,
                weights: node.weights.as_ref().unwrap_or(&mesh.weights),
                joints: &joints,
            })?;
        }
    }
    Ok(())
}

/// The nodes at and below `roots`, parents first, each with its transform in the scene. A node that
/// `keeps` turns down is left out with all below it.
fn descend(
    document: &Document,
    roots: &[Whole],
    keeps: impl Fn(&Node) -> bool,
) -> Result<Vec<(usize, Mat4)>, String> {
    let mut pending: Vec<_> = roots.iter().rev().map(|&at| (at, Mat4::IDENTITY)).collect();
    let mut seen = vec![false; document.nodes.len()];
    let mut found = Vec::new();
    while let Some((index, parent)) = pending.pop() {
        let node = index.of(&document.nodes, "node")?;
        if std::mem::replace(&mut seen[index.0], true) {
            return Err(damaged(format!("node {} has two parents", index.0)));
        }
        if keeps(node) {
            let transform = parent * local_transform(node);
            found.push((index.0, transform));
            pending.extend(node.children.iter().rev().map(|&child| (child, transform)));
        }
    }
    Ok(found)
}

/// The transform of every node, since a joint may be hidden or lie outside the scene.
fn world_transforms(document: &Document) -> Result<Vec<Mat4>, String> {
    let mut is_root = vec![true; document.nodes.len()];
    for child in document.nodes.iter().flat_map(|node| &node.children) {
        child.of(&document.nodes, "node")?;
        is_root[child.0] = false;
    }
    let roots = (0..is_root.len()).filter(|&index| is_root[index]);
    let mut world = vec![Mat4::IDENTITY; is_root.len()];
    for (index, transform) in descend(document, &Vec::from_iter(roots.map(Whole)), |_| true)? {
        world[index] = transform;
    }
    Ok(world)
}

fn joint_transforms(
    document: &Document,
    buffers: &Buffers<'_>,
    skin: Whole,
    world: &[Mat4],
) -> Result<Vec<Mat4>, String> {
    let skin = skin.of(&document.skins, "skin")?;
    buffers.will_read(4 * skin.joints.len())?;
    let inverses = skin.inverse_bind_matrices;
    let inverses = inverses.map(|index| buffers.elements(index)).transpose()?;
    let transform = |(index, joint): (usize, &Whole)| {
        let inverse = inverses.as_ref().map_or(Mat4::IDENTITY, |inverses| {
            Mat4::from_cols_array(&inverses.get(index, Mat4::IDENTITY.to_cols_array()))
        });
        Ok(*joint.of(world, "node")? * inverse)
    };
    skin.joints.iter().enumerate().map(transform).collect()
}

/// Where each copy of a node's mesh is within the node. There is one unless it is instanced.
fn instances(node: &Node, buffers: &Buffers<'_>) -> Result<Vec<Mat4>, String> {
    let attributes = &node.extensions.instancing.attributes;
    let translations = buffers.attribute(attributes, "TRANSLATION")?;
    let rotations = buffers.attribute(attributes, "ROTATION")?;
    let scales = buffers.attribute(attributes, "SCALE")?;
    let given = [&translations, &rotations, &scales].into_iter().flatten();
    let count = given.map(|elements| elements.count).max().unwrap_or(1);
    if count > MAX_VERTICES {
        return Err(too_detailed());
    }
    buffers.will_read(4 * count)?;
    let instance = |index| {
        compose(
            (translations.as_ref()).map_or([0.0; 3], |all| all.get(index, [0.0; 3])),
            (rotations.as_ref()).map_or([0.0; 4], |all| all.get(index, [0.0; 4])),
            (scales.as_ref()).map_or([1.0; 3], |all| all.get(index, [1.0; 3])),
        )
    };
    Ok((0..count).map(instance).collect())
}

fn local_transform(node: &Node) -> Mat4 {
    match &node.matrix {
        Some(matrix) => Mat4::from_cols_array(matrix),
        None => compose(
            node.translation,
            node.rotation,
            node.scale.unwrap_or([1.0; 3]),
        ),
    }
}

/// A rotation of all zeros is none.
fn compose(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> Mat4 {
    let rotation = Vec4::from(rotation).try_normalize();
    Mat4::from_scale_rotation_translation(
        Vec3::from(scale),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        translation.into(),
    )
}
