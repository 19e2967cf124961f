mod cpu;
mod fog;
mod fog_lockstep;
mod fog_model;
mod fog_script;
mod rule;
mod table;
