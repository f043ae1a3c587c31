//! When a joint next reaches a limit, by conservative advancement along its bodies' legs; and when a soft one gives too far.

use crate::dynamics::state::{
    Freedom, HEAP_SLOPS, Joint, JointPose, MAX_ITERATIONS, PRECISION, SETTLING_SECONDS, STEPPED_DEPTH, State,
    give_left,
};
use crate::geometry::{Angular, DRIFT, NEGLIGIBLE, Vector, VectorExt, fall_time};

/// One limit of a joint, at one instant. Its numbers are distances and speeds, also for a hinge.
pub(crate) struct Limit {
    pub gap: f64,
    /// The rate at which the gap opens.
    pub rate: f64,
    /// Whether the gap is shut and all but stays so, or closes.
    pub is_reached: bool,
}

impl Limit {
    /// The lower one, which is `side` 0, or the upper. `velocities` are those of the joint's bodies.
    #[inline]
    pub fn of<V: Vector>(
        state: &State<V>,
        (joint, pose): (&Joint<V>, &JointPose<V>),
        side: usize,
        velocities: [[V; 2]; 2],
    ) -> Self {
        let (gap, depth) = (joint.gap(side, pose), state.joint_tolerances(joint).depth);
        let rate = joint.rate(pose, velocities) * joint.scale() * [1.0, -1.0][side];
        let size = state.bodies[joint.a].path.position.max_norm() + (pose.coordinate * joint.scale()).abs();
        let shut = (NEGLIGIBLE * depth).max(DRIFT * size).max(-rate * state.clock.noise());
        Self { gap, rate, is_reached: gap <= shut && rate <= PRECISION * depth / SETTLING_SECONDS }
    }
}

/// The first time from `now` to `until` at which a joint reaches a limit that it does not rest on. A long search pauses, and goes on as an event.
pub(crate) fn next_stop<V: Vector>(
    state: &State<V>,
    joint: &Joint<V>,
    [now, until]: [f64; 2],
) -> Option<f64> {
    joint.open_limits().next()?;
    let (mut time, mut angle) = (now, state.angle_near(joint, now));
    for _ in 0..MAX_ITERATIONS {
        let (pose, motions) =
            (joint.pose(&joint.frames(&state.bodies, time), Some(angle)), state.joint_motions(joint, time));
        let (bend, mut stride) = (most_bend(joint, &pose, motions, until - time), f64::INFINITY);
        for side in joint.open_limits() {
            let Limit { gap, rate, is_reached } = Limit::of(state, (joint, &pose), side, motions[0]);
            if is_reached {
                let rest = if rate < 0.0 && gap > 0.0 { gap / -rate } else { 0.0 };
                return Some(if time + rest <= until { time + rest } else { time });
            }
            // A distance bends sharply where it is short. Its square does not.
            let [gap, rate] = match (joint.freedom, joint.laws.limits[1]) {
                (Freedom::Distance, length) => {
                    [gap * 0.5 * (1.0 + pose.coordinate / length), rate * pose.coordinate / length]
                }
                _ => [gap, rate],
            };
            stride = stride.min(fall_time(gap.max(0.0), rate, -bend).unwrap_or(f64::INFINITY));
        }
        if time + stride > until {
            return None;
        }
        angle = pose.coordinate
            + joint.rate(&pose, motions[0]) * stride
            + 0.5 * joint.rate(&pose, motions[1]) * stride * stride;
        time = (time + stride).max(time.next_up());
    }
    Some(time)
}

/// When a soft joint has used too much of its room, if that is by `until`.  It may be early.
pub(crate) fn next_strain<V: Vector>(
    state: &State<V>,
    joint: &Joint<V>,
    [now, until]: [f64; 2],
) -> Option<f64> {
    let (first, depth) = (joint.error(&joint.load.pose), state.joint_tolerances(joint).depth);
    let most = (STEPPED_DEPTH * HEAP_SLOPS * depth).max(first + give_left(first, depth));
    if first + most_travel(joint, state.joint_motions(joint, now), until - now) <= most {
        return None;
    }
    let error_after = |elapsed: f64| {
        let angle = joint.has_limits().then(|| joint.angle_after(elapsed));
        joint.error(&joint.pose(&joint.frames(&state.bodies, now + elapsed), angle))
    };
    // A chord is furthest from its arc half way, and there it has come half as fast as it began.
    let guess = [(0.5, 0.25), (1.0, 1.0)].into_iter().find_map(|(share, pace)| {
        let error = error_after(share * (until - now));
        (error > most).then(|| pace * (until - now) * (most - first) / (error - first))
    })?;
    let mut halvings = std::iter::successors(Some(guess), |elapsed| Some(0.5 * elapsed)).take(MAX_ITERATIONS);
    Some(now + halvings.find(|&elapsed| error_after(elapsed) <= most).unwrap_or(guess))
}

/// At least what a joint's error can gain in some `duration`, from when it was measured.
#[inline]
fn most_travel<V: Vector>(joint: &Joint<V>, [[a, b], [of_a, of_b]]: [[[V; 2]; 2]; 2], duration: f64) -> f64 {
    let arms = joint.load.pose.arms;
    let swing = |velocity: V, acceleration: V, arm: V| {
        (acceleration.length() + (velocity.length() + acceleration.length() * duration).powi(2))
            * arm.length()
    };
    let speed = ((a[0] + a[1].at_arm(arms[0])) - (b[0] + b[1].at_arm(arms[1]))).length();
    let bend = (of_a[0] - of_b[0]).length() + swing(a[1], of_a[1], arms[0]) + swing(b[1], of_b[1], arms[1]);
    let may_bend = match joint.freedom {
        Freedom::Hinge => V::DIM == 3 || joint.has_limits(),
        freedom => matches!(freedom, Freedom::Weld | Freedom::Slider),
    };
    let turning = || a[1].length() + b[1].length() + (of_a[1].length() + of_b[1].length()) * duration;
    // Each may count twice: across the axis, and past a limit.
    2.0 * (speed + 0.5 * bend * duration + if may_bend { turning() * joint.lever } else { 0.0 }) * duration
}

/// At least the second derivative of a limit's gap, for some `duration`.
fn most_bend<V: Vector>(
    joint: &Joint<V>,
    pose: &JointPose<V>,
    [velocities, accelerations]: [[[V; 2]; 2]; 2],
    duration: f64,
) -> f64 {
    let spin_up = accelerations.map(|[_, angular]| angular.length());
    let spin = [0, 1].map(|side| velocities[side][1].length() + spin_up[side] * duration);
    if joint.freedom == Freedom::Hinge {
        let gyration = if V::DIM == 2 { 0.0 } else { spin[0] * spin[1] };
        return (spin_up[0] + spin_up[1] + gyration) * joint.lever;
    }
    let arms = pose.arms.map(|arm| arm.length());
    let falling = (accelerations[0][0] - accelerations[1][0]).length();
    let speed = (velocities[0][0] - velocities[1][0]).length() + falling * duration + spin[0] * arms[0];
    let turning = |side: usize, arm: f64| (spin_up[side] + spin[side] * spin[side]) * arm;
    match joint.freedom {
        Freedom::Slider => {
            falling + turning(0, arms[0]) + turning(1, arms[1] + speed * duration) + 2.0 * spin[1] * speed
        }
        _ => {
            let speed = speed + spin[1] * arms[1];
            falling + turning(0, arms[0]) + turning(1, arms[1]) + speed * speed / joint.laws.limits[1]
        }
    }
}
